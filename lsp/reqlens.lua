---@type vim.lsp.Config
return {
  cmd = { 'reqlens', 'server' },
  filetypes = { 'markdown', 'xml.reqif', 'toml' },
  -- Not calling back keeps the server away from other TOML files.
  root_dir = function(buffer, on_dir)
    if vim.bo[buffer].filetype ~= 'toml' or vim.fs.basename(vim.api.nvim_buf_get_name(buffer)) == 'reqlens.toml' then
      on_dir(vim.fs.root(buffer, { 'reqlens.toml', '.git' }))
    end
  end,
  get_language_id = function(_, filetype)
    return filetype == 'xml.reqif' and 'reqif' or filetype
  end,
}

---@type vim.lsp.Config
return {
  cmd = { 'reqlens', 'server' },
  filetypes = { 'markdown', 'xml.reqif' },
  root_markers = { 'reqlens.toml', '.git' },
  get_language_id = function(_, filetype)
    return filetype == 'xml.reqif' and 'reqif' or filetype
  end,
}

---@type vim.lsp.Config
return {
  cmd = { 'reqlens', 'server' },
  filetypes = { 'markdown', 'xml.reqif' },
  root_markers = { 'reqlens.toml', '.git' },
}

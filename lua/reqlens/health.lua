-- :checkhealth reqlens
local health = vim.health

local function check_program()
  local program = vim.lsp.config.reqlens.cmd[1]
  if vim.fn.executable(program) == 0 then
    return health.error(
      ('`%s` is not an executable on PATH'):format(program),
      "Install reqlens, or name it: vim.lsp.config('reqlens', { cmd = { '/path/to/reqlens', 'server' } })"
    )
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait()
  if result.code == 0 then
    health.ok(('%s, at %s'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
  else
    health.error(('`%s --version` failed: %s'):format(program, result.stderr), 'Install reqlens again.')
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'reqlens' })
  if #clients == 0 then
    return health.info("Not running. After vim.lsp.enable('reqlens') it starts with Markdown, ReqIF or reqlens.toml.")
  end
  for _, client in ipairs(clients) do
    health.ok('Running for ' .. (client.root_dir or 'files outside any project'))
    local hints_are_on = vim.iter(pairs(client.attached_buffers)):any(function(buffer)
      return vim.lsp.inlay_hint.is_enabled({ bufnr = buffer })
    end)
    if not hints_are_on then
      health.warn('Inlay hints are off, so classes show on hover only', 'vim.lsp.inlay_hint.enable()')
    end
  end
end

return {
  check = function()
    health.start('reqlens')
    if vim.fn.has('nvim-0.11') == 0 then
      return health.error('reqlens needs Neovim 0.11 or later')
    end
    check_program()
    check_clients()
  end,
}

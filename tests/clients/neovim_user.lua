-- What a user does and sees in Neovim.
local user = {}

-- Only ends a test that hangs.
local PATIENCE_MS = 120000

function user.screen()
  vim.cmd.redraw()
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = vim.trim(table.concat(cells))
  end
  return table.concat(rows, '\n')
end

function user.waits_until(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 20), ('expected %s on this screen:\n%s'):format(what, user.screen()))
end

--- White space is left out, as lines wrap anywhere.
function user.can_see(text)
  return user.screen():gsub('%s', ''):find(text:gsub('%s', ''), 1, true) ~= nil
end

function user.sees(text)
  user.waits_until(text, function()
    return user.can_see(text)
  end)
end

--- Picks from the menu of code actions at the cursor, and saves.
function user.applies(title)
  vim.ui.select = function(choices, _, choose)
    choose(vim.iter(choices):find(function(choice)
      return vim.startswith(choice.action.title, title)
    end))
  end
  vim.lsp.buf.code_action()
  user.waits_until('the edit of ' .. title, function()
    return vim.bo.modified
  end)
  vim.cmd.write()
end

function user.health_report()
  vim.cmd.checkhealth('reqlens')
  user.waits_until('the report', function()
    return vim.bo.filetype == 'checkhealth'
  end)
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

return user

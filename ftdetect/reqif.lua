-- A compound type keeps XML's highlighting and indentation.
local reqif = { 'xml.reqif', { priority = 1 } }
vim.filetype.add({ pattern = { ['.*%.[rR][eE][qQ][iI][fF]'] = reqif, ['.*%.[rR][eE][qQ][iI][fF]%.xml'] = reqif } })

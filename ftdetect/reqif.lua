-- A compound type keeps XML's highlighting and indentation.
vim.filetype.add({ pattern = { ['.*%.[rR][eE][qQ][iI][fF]'] = 'xml.reqif' } })

vim.filetype.add({ extension = { yisp = "yaml", kyaml = "yaml" } })
vim.lsp.config("yisp", {
  cmd = { "yisp", "lsp" },
  filetypes = { "yaml" },
  root_markers = { ".git" },
})
vim.lsp.enable("yisp")

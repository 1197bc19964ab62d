-- Gives CAPSL files their file type, and attaches one language server to them all.

---@type integer|nil
local client_id

---@param buffer integer
local function attach(buffer)
  local config = {
    name = "capslc",
    cmd = { "capslc", "lsp" },
    root_dir = vim.fn.getcwd(),
    init_options = { importPaths = vim.g.capsl_import_paths },
  }
  if vim.lsp.start then
    vim.lsp.start(config)
    return
  end
  -- Neovim 0.7 has no `vim.lsp.start`.
  client_id = client_id or vim.lsp.start_client(config)
  vim.lsp.buf_attach_client(buffer, client_id)
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = { "*.capsl", "*.cap" },
  command = "setlocal filetype=capsl",
})

vim.api.nvim_create_autocmd("FileType", {
  pattern = "capsl",
  callback = function(event)
    vim.bo[event.buf].commentstring = "// %s"
    vim.bo[event.buf].shiftwidth = 2
    vim.bo[event.buf].expandtab = true
    attach(event.buf)
  end,
})

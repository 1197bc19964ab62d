-- Run inside Neovim by editors.rs: mends the word that the server marks, and prints what the editor shows.

---@param wanted fun(first: table): boolean
---@return table[]
local function diagnostics(wanted)
  vim.wait(40000, function()
    local first = vim.diagnostic.get(0)[1]
    return first ~= nil and wanted(first)
  end)
  return vim.diagnostic.get(0)
end

io.write(vim.fn.synIDattr(vim.fn.synID(1, 1, 1), "name"), "\n")

local mistake = diagnostics(function(first)
  return first.severity == vim.diagnostic.severity.ERROR
end)[1]
local line = vim.fn.getline(mistake.lnum + 1)
io.write("mistake: ", line:sub(mistake.col + 1, mistake.end_col), "\n")
vim.api.nvim_buf_set_text(0, mistake.lnum, mistake.col, mistake.end_lnum, mistake.end_col, { "Na" })

local verdicts = diagnostics(function(first)
  return first.severity ~= vim.diagnostic.severity.ERROR
end)
for _, verdict in ipairs(verdicts) do
  io.write(verdict.message:match("[^:]*"), "\n")
end
vim.cmd("quitall!")

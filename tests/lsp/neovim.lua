-- What a user does in tests/lsp/neovim.rs. Each wait ends as soon as its condition holds.
local PATIENCE = 120000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE, condition, 10), "gave up waiting for " .. what)
end

local function ask(request, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. request, params, PATIENCE))
  return assert(reply.result, vim.inspect(reply))
end

local function edit()
  wait_for("a finding", function() return #vim.diagnostic.get(0) == 1 end)
  local finding = vim.diagnostic.get(0)[1]
  assert(finding.message:find("parnet/2"), finding.message)
  assert(finding.lnum == 1 and finding.col == #"fan('😀', X) :- ", vim.inspect(finding))

  vim.api.nvim_win_set_cursor(0, { 2, finding.col })
  local range = vim.lsp.util.make_range_params(0, "utf-16").range
  local fixes = ask("codeAction", { range = range, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
  wait_for("the finding to go", function() return #vim.diagnostic.get(0) == 0 end)

  vim.api.nvim_win_set_cursor(0, { 2, finding.col })
  assert(ask("hover").contents.value:find("Who is whose."))
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.fn.expand("%:t") == "family.pl" end)
  assert(vim.fn.line(".") == 2)

  wait_for("the server", function() return vim.lsp.buf.server_ready == nil or vim.lsp.buf.server_ready() end)
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "mother" }), "utf-16")
  vim.cmd("wall")
end

local has_worked, problem = pcall(edit)
if not has_worked then io.stderr:write(problem .. "\n") end
vim.cmd(has_worked and "qall!" or "cquit")

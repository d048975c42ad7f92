-- Gets a diagnostic, hovers, applies a fix and sees it clear, as a user of Neovim would.

local function wait_for(what, done)
  assert(vim.wait(15000, done, 20), "timed out waiting for " .. what)
  io.stdout:write("saw ", what, "\n")
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function hover_text()
  local window = vim.b.lsp_floating_preview
  if not window then
    return ""
  end
  return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\n")
end

local function try_it()
  wait_for("the diagnostic", function()
    return #errors() == 1 and errors()[1].code == "shadowed-rule" and errors()[1].lnum == 2
  end)

  vim.api.nvim_win_set_cursor(0, { 3, 8 })
  vim.lsp.buf.hover()
  wait_for("the hover", function()
    return hover_text():find("Overridden by") and hover_text():find('allow skill "*"', 1, true)
  end)

  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, "Fix:")
    end,
  })
  wait_for("the fix clear it", function()
    return vim.bo.modified and #errors() == 0
  end)
  assert(vim.fn.getline(4):find('"deny"'), "the deny is not last")
  assert(vim.fn.readfile("opencode.jsonc")[3]:find('"deny"'), "the file was written")
end

vim.schedule(function()
  local ok, problem = pcall(try_it)
  if not ok then
    io.stderr:write(problem, "\n")
  end
  vim.cmd(ok and "qall!" or "cquit!")
end)

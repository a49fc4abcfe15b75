//! Code actions for a client that takes them only as commands.

use tower_lsp_server::ls_types::*;

const APPLY_EDIT: &str = "reqlens.applyEdit";

pub fn options() -> ExecuteCommandOptions {
    ExecuteCommandOptions { commands: vec![APPLY_EDIT.into()], ..Default::default() }
}

pub fn of_action(action: CodeAction) -> Option<Command> {
    let edit = serde_json::to_value(action.edit?).ok()?;
    Some(Command::new(action.title, APPLY_EDIT.into(), Some(vec![edit])))
}

pub fn edit_of(mut params: ExecuteCommandParams) -> Option<WorkspaceEdit> {
    serde_json::from_value(params.arguments.pop().filter(|_| params.command == APPLY_EDIT)?).ok()
}

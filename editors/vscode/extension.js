const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const args = ["lsp", ...workspace.getConfiguration("yisp").get("arguments")];
  const documentSelector = [{ scheme: "file", language: "yaml" }];
  client = new LanguageClient("yisp", "yisp", { command: "yisp", args }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();

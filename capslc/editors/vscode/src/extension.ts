// Starts `capslc lsp`, and starts it again when the settings change.

import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const files = workspace.createFileSystemWatcher("**/*.{capsl,cap}");

  async function start(): Promise<void> {
    await deactivate();
    const settings = workspace.getConfiguration("capsl");
    const command = settings.get<string>("path", "capslc");
    client = new LanguageClient(
      "capsl",
      "CAPSL",
      { command, args: ["lsp"] },
      {
        documentSelector: [{ language: "capsl" }],
        initializationOptions: { importPaths: settings.get<string[]>("importPaths", []) },
        synchronize: { fileEvents: files },
      },
    );
    try {
      await client.start();
    } catch {
      void window.showErrorMessage(`Cannot start ${command}. Install capslc, or give its place in the setting capsl.path.`);
    }
  }

  const changes = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("capsl")) {
      await start();
    }
  });
  context.subscriptions.push(files, changes);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

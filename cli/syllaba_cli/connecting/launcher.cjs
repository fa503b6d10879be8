// Starts the installed Syllaba as an MCP server. A desktop program does not get the shell's PATH, so this
// tries the installation that made the extension, and then the places where installers put commands.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const installation = require("./installation.json");

const fromHome = (place) => (place.startsWith("~/") ? path.join(os.homedir(), place.slice(2)) : place);

function newestFirst(folder, inside) {
  try {
    const names = fs.readdirSync(fromHome(folder));
    names.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    return names.map((name) => path.join(fromHome(folder), name, inside));
  } catch {
    return [];
  }
}

function usualCommands() {
  if (process.platform === "win32") {
    return [
      "~/.local/bin",
      ...newestFirst("~/AppData/Roaming/Python", "Scripts"),
      ...newestFirst("~/AppData/Local/Programs/Python", "Scripts"),
    ].map((folder) => [path.join(fromHome(folder), "syllaba.exe")]);
  }
  return [
    "~/.local/bin",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    ...newestFirst("~/Library/Python", "bin"),
    ...newestFirst("/Library/Frameworks/Python.framework/Versions", "bin"),
  ].map((folder) => [path.join(fromHome(folder), "syllaba")]);
}

function start([command, ...others], tried) {
  if (!command) {
    const places = tried.join("\n  ");
    console.error(`Syllaba could not be started from:\n  ${places}`);
    console.error("Install it, run `syllaba mcp bundle`, and open the extension that it writes.");
    process.exitCode = 1;
    return;
  }
  const [program, ...words] = command.map(fromHome);
  const env = { ...process.env };
  for (const [name, value] of Object.entries(installation.env)) env[name] = fromHome(value);
  // A host that runs this inside its own process has streams that a child cannot inherit.
  const server = spawn(program, [...words, "mcp"], { cwd: os.homedir(), env, windowsHide: true });
  server.once("error", () => start(others, [...tried, program]));
  server.once("spawn", () => {
    server.stdin.on("error", () => {});
    process.stdin.pipe(server.stdin);
    server.stdout.pipe(process.stdout);
    server.stderr.pipe(process.stderr);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
    server.on("close", (status) => process.stdout.write("", () => process.exit(status ?? 1)));
  });
}

start([installation.command, ...usualCommands()], []);

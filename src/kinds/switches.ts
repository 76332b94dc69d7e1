// The settings that belong to kinds. They stand apart, so that reading the settings loads no kind.

interface Switch {
  byDefault: boolean;
  description: string;
}

/** Each turns the kind of its name on and off. A kind with none is always on. */
const SWITCHES = {
  rules: { byDefault: true, description: "Whether one tool's rule files are copied for the others." },
  skills: { byDefault: false, description: 'Whether skills, which can carry programs, are shared between tools.' },
  mcp: { byDefault: false, description: 'Whether MCP servers are shared between tools, once approved.' },
  commands: { byDefault: false, description: 'Whether slash commands are shared between tools.' },
  subagents: { byDefault: false, description: 'Whether subagents are shared between tools.' },
} satisfies Record<string, Switch>;

export const DEFAULT_ADDED_KIB = 16;

export function forEachSwitch<T>(valueFor: (setting: Switch) => T): Record<keyof typeof SWITCHES, T> {
  const values = Object.entries(SWITCHES).map(([name, setting]) => [name, valueFor(setting)]);
  return Object.fromEntries(values);
}

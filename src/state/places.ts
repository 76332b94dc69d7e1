import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export interface Places {
  home: string;
  settingsFile: string;
  state: string;
}

export function placesUnder(home: string, env: Readonly<NodeJS.ProcessEnv>): Places {
  const base = (variable: string, fallback: string): string => {
    const value = env[variable];
    return value && isAbsolute(value) ? value : join(home, fallback);
  };
  return {
    home,
    settingsFile: join(base('XDG_CONFIG_HOME', '.config'), 'agentsync/config.json'),
    state: join(base('XDG_STATE_HOME', '.local/state'), 'agentsync'),
  };
}

export function currentPlaces(): Places {
  return placesUnder(existsSync(homedir()) ? realpathSync.native(homedir()) : homedir(), process.env);
}

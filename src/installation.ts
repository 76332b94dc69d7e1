// Where this copy of agentsync is. This file and the bundle both sit one folder below the package's root.
import { dirname, join } from 'node:path';
import { version } from '../package.json';

export const VERSION: string = version;
export const PACKAGE_ROOT: string = dirname(import.meta.dirname);
export const ENTRY_FILE: string = join(PACKAGE_ROOT, 'dist/agentsync.cjs');

import type { Job } from './job.ts';

/** systemd or launchd, for one user. */
export interface Manager {
  name: string;
  /** The unit or plist. The service is installed when this exists. */
  file: string;
  /** Why it cannot run a service here, if it cannot. */
  obstacle(): string | undefined;
  /** The text of `file`. */
  define(job: Job): string;
  /** Starts the service from `file` as it now is, and has it start at each login. */
  start(): void | Promise<void>;
  /** Returns once the process has gone. Does nothing when there is none. */
  stop(): void | Promise<void>;
  /** Removes `file`, and the manager's memory of it. */
  forget(): void;
}

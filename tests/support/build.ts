import { execFileSync } from 'node:child_process';

export default function build() {
  execFileSync(process.execPath, ['config/build.mjs'], { stdio: 'inherit' });
}

import { createRequire } from 'node:module';
import { onTestFinished, vi } from 'vitest';

/** For this test, clients hear that the broker speaks this request only up to `maxVersion`. Returns the spy. */
export function pretendVersion(request, maxVersion) {
  const require = createRequire(import.meta.url);
  const { prototype } = require('kafkajs/src/broker');
  const key = require('kafkajs/src/protocol/requests/apiKeys')[request];
  const { apiVersions } = prototype;
  const spy = vi.spyOn(prototype, 'apiVersions').mockImplementation(async function () {
    const versions = await apiVersions.call(this);
    return { ...versions, [key]: { ...versions[key], maxVersion } };
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

// Each of these must be refused, or the check sees a newer Node than it should.
import { readdirSync } from 'node:fs';

// @ts-expect-error Node 18.17
readdirSync('.', { recursive: true, encoding: 'utf8' });
// @ts-expect-error Node 20
[2, 1].toSorted();
// @ts-expect-error Node 20.11
import.meta.dirname;

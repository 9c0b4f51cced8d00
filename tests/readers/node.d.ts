// SPDX-License-Identifier: GPL-2.0-only
// What the scripts here take from Node.js, so that lint needs no npm packages.
declare const process: { argv: string[]; env: Record<string, string | undefined> };
declare const require: { (name: string): any; resolve(name: string): string };
declare module "fs";
declare module "playwright-core";
declare module "url";

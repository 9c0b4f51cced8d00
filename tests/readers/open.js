// SPDX-License-Identifier: GPL-2.0-only
// Opens a report, prints how many milliseconds it took to appear, and may save a picture of it.
//
// Usage: tests/readers/run open PAGE [PICTURE]
const { browse, fileUrl } = require("./browser");

browse(async page => {
	await page.goto(fileUrl(process.argv[2]));
	// The second frame begins once the first has been painted.
	const milliseconds = await page.evaluate(() => new Promise(resolve => requestAnimationFrame(
		() => requestAnimationFrame(() => resolve(Math.round(performance.now()))))));

	await page.waitForSelector("#functions tr");
	if (process.argv[3])
		await page.screenshot({ path: process.argv[3] });
	return milliseconds;
});

/* SPDX-License-Identifier: GPL-2.0-only */
/* Two plug-ins for callers, with their calls at the same offset but frames of different sizes. */
#ifndef CALLERS_PLUGIN_H
#define CALLERS_PLUGIN_H

#define PLUGIN(name, frame_bytes)                 \
	int name(int (*callback)(void));          \
	int name(int (*callback)(void))           \
	{                                         \
		volatile char frame[frame_bytes]; \
                                                  \
		frame[0] = 1;                     \
		return callback() + frame[0];     \
	}

#endif

# SPDX-License-Identifier: GPL-2.0-only
# Links the guests' program "callers" in each of the ways that an unwinder meets.

# With one build ID, the plain program is the stripped one's debug file.
CALLERS_BUILD_ID := -Wl,--build-id=0xca11e45000000001

$(O)/guest/callers: private LIBS := -pthread $(CALLERS_BUILD_ID)
$(O)/guest/callers-stripped: private LIBS := -pthread -s $(CALLERS_BUILD_ID)
$(O)/guest/callers-static: private LIBS := -pthread -static
$(O)/guest/callers-small $(O)/guest/callers-large: private LIBS := -shared

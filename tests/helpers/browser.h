/*
 * One tab of a real browser, through browse.py. An exception in the page, a dialog, or a request
 * for anything but the page fails the test.
 */
#pragma once

/** `name` is "chromium" or "firefox". */
void browser_start(const char *name);
void browser_stop(void);

/** Leaves this tab for a new one. */
void browser_change_tab(void);
/** Afresh, in a window 1400 pixels wide. */
void browser_open(const char *url);
/** As if the address were edited. */
void browser_navigate(const char *url);
void browser_reload(void);
void browser_back(void);
void browser_resize(int width);

/** With the mouse, on the first element that matches `selector` and has `text` in it. */
void browser_click(const char *selector, const char *text);
/** Keys with spaces between them, such as "n ArrowDown Control+v". */
void browser_press(const char *keys);

/** The value of an expression in JavaScript, or of its promise, as a string. */
const char *browser_evaluate(const char *expression);
/** The text of each matching element that is displayed, as a line with single spaces. */
const char *browser_read(const char *selector);

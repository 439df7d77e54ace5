/* Folders. */
#pragma once

#include <stdbool.h>

/** Makes the folder and those that lead to it, unless they exist. On failure errno says why. */
bool make_folders(const char *path);

/** Follows links. */
bool is_folder(const char *path);

/** False also if it is no folder. */
bool folder_has_entries(const char *path);

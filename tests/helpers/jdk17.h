/* Machine code that OpenJDK 17 generates on x86_64. */
#pragma once

/** Fails unless the file holds each of its prologues, epilogues, polls and adapters. */
void assert_has_jdk17_code(const char *path);

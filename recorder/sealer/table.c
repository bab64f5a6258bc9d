#include "table.h"

#include <err.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void *allocated(void *memory) {
  if (!memory) errx(EXIT_FAILURE, "out of memory");
  return memory;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const table_entry *)a)->name, ((const table_entry *)b)->name);
}

void *table_find(const table *records, const char *name) {
  void **found = tfind(&(table_entry){.name = name}, &records->tree, by_name);
  return found ? *found : NULL;
}

void *table_get(table *records, const char *name, size_t size) {
  table_entry *record = table_find(records, name);
  if (record) return record;
  record = allocated(calloc(1, size));
  record->name = allocated(strdup(name));
  allocated(tsearch(record, &records->tree, by_name));
  *(records->last ? &records->last->next : &records->first) = record;
  return records->last = record;
}

char *formatted(const char *format, ...) {
  char *text;
  va_list values;
  va_start(values, format);
  int length = vasprintf(&text, format, values);
  va_end(values);
  return allocated(length < 0 ? NULL : text);
}

char *read_file(const char *path, size_t *size) {
  struct stat file;
  FILE *stream = fopen(path, "r");
  if (!stream || fstat(fileno(stream), &file)) return NULL;
  char *content = allocated(malloc(file.st_size + 1));
  *size = fread(content, 1, file.st_size, stream);
  content[*size] = '\0';
  fclose(stream);
  return content;
}

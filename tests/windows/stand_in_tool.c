// Stands for a compiler and an archiver under Wine. It writes its arguments, a line each, to the
// file that it is asked for, and an archive is the first object. STAND_IN makes it fail.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  if (argc == 2) return puts("version 1") < 0;
  const char* fault = getenv("STAND_IN");
  if (fault != NULL) {
    (void)fprintf(stderr, "%s in locale %s\n", fault, getenv("LC_ALL"));
    return 3;
  }
  if (strcmp(argv[1], "rcsD") == 0) return rename(argv[3], argv[2]);
  FILE* object = fopen(argv[argc - 1], "wb");
  if (object == NULL) return 1;
  for (int i = 1; i < argc; ++i) (void)fprintf(object, "%s\n", argv[i]);
  return fclose(object);
}

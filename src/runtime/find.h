/* Where ONNX Runtime's library is, when the user did not say. */
#ifndef RUNTIME_FIND_H
#define RUNTIME_FIND_H

#define RUNTIME_LIBRARY_NAME "libonnxruntime.so"

/* A handle from dlopen, or NULL. */
void *runtime_library_open(const char *path);
void *runtime_library_find(void);

#endif

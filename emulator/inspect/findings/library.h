// What library functions do with their arguments.
//
// Inside a library, the tracker's word on writes is exact. Its word on reads and unset bytes is
// not: string routines read whole vectors past the terminator. So those are checked at the call,
// from the function's signature, which has one letter for each argument:
//
//   .  anything                 s  a string, read to its end
//   c  a char                   n  a string, read no further than the size
//   i  an int                   d  a string, read for as long as it looks like a number
//   w  a word or a pointer      x  a string compared with the next argument, up to the size if any
//   f  a float                  m  as many bytes as the size, only copied
//   g  a double                 k  as many bytes as the size, compared with the next argument
//   z  a factor of the size     p  a printf format, followed by its arguments
#ifndef MEMWALK_INSPECT_FINDINGS_LIBRARY_H
#define MEMWALK_INSPECT_FINDINGS_LIBRARY_H

// `symbol` may end in "@plt". Returns NULL for a function that is not known.
const char *library_signature(const char *symbol);

#endif

/* What Tcl's configure script finds under Emscripten, where it takes minutes to run. */
#define PACKAGE_NAME "tcl"
#define PACKAGE_VERSION "8.6"
#define TCL_CFGVAL_ENCODING "utf-8"
#define TCL_CFG_OPTIMIZED 1
#define TCL_SHLIB_EXT ".so"
#define TCL_TOMMATH 1
#define MP_PREC 4
#define MODULE_SCOPE extern

#define STDC_HEADERS 1
#define TIME_WITH_SYS_TIME 1
#define NO_UNION_WAIT 1
#define HAVE_BLKCNT_T 1
#define HAVE_CAST_TO_UNION 1
#define HAVE_GETCWD 1
#define HAVE_GMTIME_R 1
#define HAVE_INTPTR_T 1
#define HAVE_INTTYPES_H 1
#define HAVE_LOCALTIME_R 1
#define HAVE_MKSTEMP 1
#define HAVE_MKSTEMPS 1
#define HAVE_MKTIME 1
#define HAVE_SIGNED_CHAR 1
#define HAVE_STDINT_H 1
#define HAVE_STRUCT_ADDRINFO 1
#define HAVE_STRUCT_IN6_ADDR 1
#define HAVE_STRUCT_SOCKADDR_IN6 1
#define HAVE_STRUCT_SOCKADDR_STORAGE 1
#define HAVE_STRUCT_STAT_ST_BLKSIZE 1
#define HAVE_STRUCT_STAT_ST_BLOCKS 1
#define HAVE_SYS_IOCTL_H 1
#define HAVE_SYS_PARAM_H 1
#define HAVE_SYS_TIME_H 1
#define HAVE_TM_GMTOFF 1
#define HAVE_UINTPTR_T 1
#define HAVE_UNISTD_H 1
#define HAVE_ZLIB 1

struct tm;
struct tm *TclBrowserLocalTime(const long long *seconds, struct tm *fields);
long long TclBrowserMakeTime(struct tm *fields);

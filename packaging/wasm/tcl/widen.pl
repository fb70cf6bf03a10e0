# Rewrites C so that its `long` has 64 bits. Tcl's integers are `long`s, which have only 32 in WebAssembly.
# With this, Tcl takes the same paths as on the desktop. Comments are dropped.
#   usage: perl -0777 -i -p widen.pl FILE...
use strict;

my $literal = qr/"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/s;

s{($literal)|/\*.*?\*/}{$1 // ' '}gse;

# These lengths stay as they are, since Tcl calls its comparisons and memcmp through the same pointer.
s{\bunsigned long (n|numChars|numBytes)\)}{size_t $1)}g;
s{(Tcl_UniChar ?\*,\s*)unsigned long\)}{$1size_t)}g;

s{$literal(*SKIP)(*F)|\blong\b(?:\s+long\b)?(?!\s+double)}{long long}g;
s{$literal(*SKIP)(*F)|\b((?:0x[0-9A-Fa-f]+|\d+)[uU]?)[lL]\b}{$1LL}g;
s{\b(U?)LONG_(MAX|MIN)\b}{$1LLONG_$2}g;
s{\b(strtou?l)\(}{$1l(}g;
s{\bTCL_LL_MODIFIER\s+"l"}{TCL_LL_MODIFIER "ll"}g;

# Tcl never reads this field, and widening it would add a third to every value.
s{(void \*ptr;\s*unsigned) long long (value;\s*\} ptrAndLongRep)}{$1 int $2};

# Emscripten's time_t has 32 bits too.
if ($ARGV =~ /tcl(Clock|Date)\.c$/) {
    s{\btime_t\b}{Tcl_WideInt}g;
    s{\blocaltime_r\(}{TclBrowserLocalTime(}g;
    s{\bmktime\(}{TclBrowserMakeTime(}g;
}

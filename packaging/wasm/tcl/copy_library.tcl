# Copies the part of Tcl's script library that a player needs, without comments and indentation.
#   usage: tclsh8.6 copy_library.tcl LIBRARY FOLDER
lassign $argv from to

proc contents {path} {
    set file [open $path]
    try { read $file } finally { close $file }
}

proc write {path text} {
    file mkdir [file dirname $path]
    set file [open $path w]
    puts $file $text
    close $file
}

proc stripped {script} {
    regsub -all -line {^[ \t]+} $script {} script
    regsub -all -line {^#[^\n\\]*(\\[^\n][^\n\\]*)*\n} $script {} script
    regsub -all {([^\\]\n)\n+} $script {\1}
}

foreach name {init.tcl clock.tcl parray.tcl tm.tcl package.tcl word.tcl msgcat/msgcat.tcl msgcat/pkgIndex.tcl} {
    write $to/$name [stripped [contents $from/$name]]
}
# Without these, `clock format -locale` would quietly answer in English.
foreach name [glob -tails -directory $from msgs/*.msg] { write $to/$name [stripped [contents $from/$name]] }
file mkdir $to/encoding
file copy $from/encoding/ascii.enc $from/encoding/cp1252.enc $to/encoding
set index [split [contents $from/tclIndex] \n]
write $to/tclIndex [join [lsearch -all -inline -regexp $index {^# Tcl autoload|(parray|tm|package|word)\.tcl}] \n]

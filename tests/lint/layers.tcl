# Checks that each folder of runtime/ includes only what docs/architecture.md allows it.
set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]

proc readFile {path} {
    set channel [open $path]
    try { read $channel } finally { close $channel }
}

foreach {- folder uses} [regexp -all -inline -line {^\| `(\w+)/` \|.*\| ([^|]*) \|$} [readFile $root/docs/architecture.md]] {
    set mayUse($folder) [regexp -all -inline {\w+} $uses]
}

proc reachable {folder} {
    concat $folder {*}[lmap used $::mayUse($folder) {expr {[info exists ::mayUse($used)] ? [reachable $used] : {}}}]
}

# Libraries that stay inside the folders named. Everything that render/ reaches may use only standard C besides.
set confined {tcl.h script epoxy/gl.h render epoxy/* desktop GL/* desktop X11/* desktop png.h {desktop import}}

proc isAllowed {folder header isOurs} {
    if {$header eq "base/thread.h"} { return [isAllowed $folder pthread.h 0] }
    if {$isOurs} { return [expr {![string match */*.h $header] || [file dirname $header] in [reachable $folder]}] }
    foreach {pattern folders} $::confined {
        if {[string match $pattern $header]} { return [expr {$folder in $folders}] }
    }
    expr {$folder ni [reachable render] || ![regexp {^(pthread|threads|poll|sys/socket)\.h$} $header]}
}

set faults 0
foreach path [lsort [glob $root/runtime/*/*.{c,h}]] {
    set folder [file tail [file dirname $path]]
    if {![info exists mayUse($folder)]} { error "docs/architecture.md does not list runtime/$folder/" }
    # Only a wrapper, so it is those who include it that are judged.
    if {[string match */base/thread.h $path]} continue
    foreach {- quote header} [regexp -all -inline -line {^#include (["<])(.*)[">]} [readFile $path]] {
        if {[isAllowed $folder $header [expr {$quote ne "<"}]]} continue
        puts "runtime/$folder/[file tail $path]: $folder/ may not include $header"
        incr faults
    }
}
exit [expr {$faults > 0}]

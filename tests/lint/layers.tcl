# Holds the folders to docs/architecture.md: each of runtime/ has a row, and includes only what that allows. No folder of
# the project is crowded.
set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set mostFiles 40

proc readFile {path} {
    set channel [open $path]
    try { read $channel } finally { close $channel }
}

proc complain {message} {
    puts $message
    incr ::faults
}

# A row with nothing under "May use" is in the layer of the folder that holds it.
foreach {- folder uses} [regexp -all -inline -line {^\| `([\w/]+)/` \|.*\|([^|]*)\|$} [readFile $root/docs/architecture.md]] {
    set uses [regexp -all -inline {[\w/]+} $uses]
    set layerOf($folder) [expr {[llength $uses] ? $folder : $layerOf([file dirname $folder])}]
    if {[llength $uses]} { set mayUse($folder) $uses }
}

proc reachable {layer} {
    if {![info exists ::reach($layer)]} {
        set ::reach($layer) [lsort -unique [concat $layer {*}[lmap used $::mayUse($layer) {
            expr {[info exists ::mayUse($used)] ? [reachable $used] : {}}
        }]]]
    }
    return $::reach($layer)
}

# Libraries that stay inside the layers named. What a browser runs may use only standard C besides.
set confined {
    tcl*.h script  ode/* physics  sqlite3.h server/store  epoxy/gl.h render
    epoxy/* platform/linux  GL/* platform/linux  X11/* platform/linux
}

proc isAllowed {layer header isOurs} {
    if {$header eq "base/thread.h"} { return [isAllowed $layer pthread.h 0] }
    if {$isOurs} { return [expr {![string match */*.h $header] || $::layerOf([file dirname $header]) in [reachable $layer]}] }
    foreach {pattern layers} $::confined {
        if {[string match $pattern $header]} { return [expr {$layer in $layers}] }
    }
    expr {$layer ni [reachable platform/web] || ![regexp {^(pthread|threads|poll|sys/socket)\.h$} $header]}
}

proc checkIncludes {folder} {
    if {![info exists ::layerOf($folder)]} { return [complain "docs/architecture.md does not list runtime/$folder/"] }
    foreach path [lsort [glob -nocomplain -directory $::root/runtime/$folder *.{c,h}]] {
        # Only a wrapper, so it is those who include it that are judged.
        if {[string match */base/thread.h $path]} continue
        foreach {- quote header} [regexp -all -inline -line {^#include (["<])(.*)[">]} [readFile $path]] {
            if {[isAllowed $::layerOf($folder) $header [expr {$quote ne "<"}]]} continue
            complain "runtime/$folder/[file tail $path]: $::layerOf($folder)/ may not include $header"
        }
    }
}

proc visit {folder} {
    set files [glob -nocomplain -tails -types f -directory $::root/$folder *]
    set count [llength $files]
    if {$count > $::mostFiles} { complain "$folder/ holds $count files, and may hold $::mostFiles" }
    if {$files ni {"" README.md} && [regexp {^runtime/(.+)} $folder -> inner]} { checkIncludes $inner }
    foreach name [lsort [glob -nocomplain -tails -types d -directory $::root/$folder *]] { visit $folder/$name }
}

set faults 0
foreach folder {docs examples lib packaging runtime scenes tests} { visit $folder }
foreach folder [array names layerOf] {
    if {![file isdirectory $root/runtime/$folder]} { complain "docs/architecture.md lists runtime/$folder/, which is not there" }
}
exit [expr {$faults > 0}]

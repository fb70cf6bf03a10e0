# Runs the tests, two files at a time, and prints what failed and the totals.
#   usage: tclsh run.tcl BUILD ?PATTERN?
# unit/*.c are cmocka programs, script/*.test run inside troupe, and program/*.test drive troupe from outside.
set here [file dirname [file normalize [info script]]]
lassign $argv build pattern
set env(TROUPE_BUILD) [set build [file normalize $build]]
set env(LSAN_OPTIONS) suppressions=$here/support/leaks.txt:print_suppressions=0
# The leak checker misjudges the thread-local blocks of libraries loaded late, such as the GL driver, and may crash.
set env(ASAN_OPTIONS) intercept_tls_get_addr=0
set env(TSAN_OPTIONS) suppressions=$here/support/races.txt
unset -nocomplain env(DISPLAY)
# The tests pass text in file names and arguments, and a bare system has no locale.
unset -nocomplain env(LC_ALL) env(LC_CTYPE)
set env(LANG) C.UTF-8
encoding system utf-8
fconfigure stdout -encoding utf-8

proc commandFor {file} {
    switch -glob $file {
        *.c { list $::build/tests/unit/[file rootname [file tail $file]] }
        */script/* { list $::build/troupe run $file --headless }
        default { list [info nameofexecutable] -encoding utf-8 $file }
    }
}

# Passed and failed, as tcltest or cmocka counts them. A file that ends badly, or counts nothing, fails.
proc countsIn {output endedWell} {
    if {![regexp {Passed\t(\d+)\tSkipped\t\d+\tFailed\t(\d+)} $output -> passed failed]} {
        set passed [regexp -all {\[       OK \]} $output]
        set failed [regexp -all {\[  FAILED  \] \d} $output]
    }
    list $passed [expr {max($failed, !$endedWell, $passed == 0)}]
}

proc work {} {
    while {[llength $::files]} {
        set ::files [lassign $::files file]
        set began [clock milliseconds]
        set pipe [open |[list timeout 300 {*}[commandFor $file] < /dev/null 2>@1]]
        fconfigure $pipe -blocking 0
        fileevent $pipe readable [info coroutine]
        for {set output ""} {![eof $pipe]} {append output [read $pipe]} { yield }
        fconfigure $pipe -blocking 1
        lassign [countsIn $output [expr {![catch {close $pipe}]}]] passed failed
        if {$failed} { puts $output }
        puts [format "%-32s %3d ok %s %5.1f s" [string range $file [string length $::here/] end] $passed \
            [expr {$failed ? "$failed FAILED" : ""}] [expr {([clock milliseconds] - $began) / 1e3}]]
        incr ::passed $passed
        incr ::failed $failed
    }
    incr ::workers -1
}

set files [lsort [glob -tails -directory $here unit/*.c script/*.test program/*.test]]
set files [lsearch -all -inline -regexp $files [string map {, |} $pattern]]
set files [lmap file $files {file join $here $file}]
lassign {0 0 2} passed failed workers
coroutine first work
coroutine second work
while {$workers} { vwait workers }
puts "$passed passed, $failed failed"
exit [expr {$failed || !$passed}]

# Runs the test files that match a pattern, on every core, and prints what failed, what was skipped and the totals.
#   usage: tclsh run.tcl ?--targets? BUILD ?PATTERN,...?
# With --targets it only prints what `make` must build for them.
# unit/ holds cmocka programs, script/ runs inside troupe, and program/ drives troupe from outside.
set here [file dirname [file normalize [info script]]]
set wantsTargets [expr {[lindex $argv 0] eq "--targets"}]
lassign [lrange $argv $wantsTargets end] build pattern

proc filesIn {folder extension} {
    concat [glob -nocomplain -directory $folder *$extension] \
        {*}[lmap inner [glob -nocomplain -types d -directory $folder *] {filesIn $inner $extension}]
}

proc nameOf {file} { string range $file [string length $::here/] end }

proc readFile {path} {
    set channel [open $path]
    try { read $channel } finally { close $channel }
}

# With the text of the test headers and support scripts that it names.
proc fullText {file {seen {}}} {
    set text [readFile $file]
    foreach name [lsort -unique [regexp -all -inline {\w+\.(?:h|tcl)\M} $text]] {
        foreach path [glob -nocomplain -directory $::here support/$name unit/$name unit/*/$name] {
            if {$path ni $seen} { append text [fullText $path [lappend seen $path]] }
        }
    }
    return $text
}

proc targetsFor {file} {
    set text [fullText $file]
    set targets [lmap source [glob $::here/support/*.c] {
        set name [file rootname [file tail $source]]
        # The name alone, since a test may put the path together.
        if {![regexp "\\m$name\\M" $text]} continue
        string cat $::build/tests/support/ $name
    }]
    if {![string match *.c $file]} { return [lappend targets program] }
    if {[string match *troupe-import* $text]} { lappend targets importers }
    lappend targets $::build/tests/[file rootname [nameOf $file]]
}

proc commandFor {file} {
    switch -glob [nameOf $file] {
        unit/* { list $::build/tests/[file rootname [nameOf $file]] }
        script/* { list $::build/troupe run $file --headless }
        default { list [info nameofexecutable] -encoding utf-8 $file }
    }
}

# Passed, failed and skipped, as tcltest or cmocka counts them. A file that ends badly, or counts nothing, fails.
proc countsIn {output endedWell} {
    if {![regexp {Passed\t(\d+)\tSkipped\t(\d+)\tFailed\t(\d+)} $output -> passed skipped failed]} {
        set passed [regexp -all {\[       OK \]} $output]
        set failed [regexp -all {\[  FAILED  \] \d} $output]
        set skipped [llength [lsort -unique [regexp -all -inline {\[  SKIPPED \] [a-z]\w+\n} $output]]]
    }
    list $passed [expr {max($failed, !$endedWell, $passed + $skipped == 0)}] $skipped
}

# tcltest lists the constraints that were not met.
proc reasonsIn {output} {
    if {![regexp {for each constraint:\n((?:\t.*\n?)+)} $output -> table]} { return "" }
    return " for want of: [join [lmap {- name} [regexp -all -inline -line {^\t\d+\t(.*)$} $table] {set name}] {, }]"
}

# The lines that name a failed test, or a sanitizer's finding.
proc headlinesIn {output} {
    set lines [regexp -all -inline -line {^(?:==== \S+ .+ FAILED|\[  FAILED  \] \D.*|SUMMARY: .*|.*runtime error: .*)$} $output]
    lsort -unique $lines
}

# Last, so that the end of a long log says what went wrong.
proc reportFailures {} {
    dict for {name output} $::failures { puts "\n$name:\n$output" }
    dict for {name output} $::failures { puts "FAILED: [join [list $name {*}[headlinesIn $output]] "\n    "]" }
}

proc work {} {
    while {[llength $::files]} {
        set ::files [lassign $::files file]
        set began [clock milliseconds]
        set pipe [open |[list timeout 600 {*}[commandFor $file] < /dev/null 2>@1]]
        fconfigure $pipe -blocking 0
        fileevent $pipe readable [info coroutine]
        for {set output ""} {![eof $pipe]} {append output [read $pipe]} { yield }
        fconfigure $pipe -blocking 1
        set endedWell [expr {![catch {close $pipe} - options]}]
        if {!$endedWell && [lindex [dict get $options -errorcode] 2] eq 124} { append output "\nSUMMARY: it ran out of time" }
        lassign [countsIn $output $endedWell] passed failed skipped
        if {$failed} { dict set ::failures [nameOf $file] $output }
        puts [format "%-42s %3d ok %5.1f s%s%s" [nameOf $file] $passed [expr {([clock milliseconds] - $began) / 1e3}] \
            [expr {$failed ? ", $failed FAILED" : ""}] [expr {$skipped ? ", $skipped skipped[reasonsIn $output]" : ""}]]
        incr ::passed $passed
        incr ::failed $failed
        incr ::skipped $skipped
    }
    incr ::workers -1
}

# Those that drive the program take longest, so they go first.
set files [concat [lsort [filesIn $here/program .test]] [lsort [filesIn $here/unit .c]] [lsort [filesIn $here/script .test]]]
set files [lmap file $files {if {![regexp [string map {, |} $pattern] [nameOf $file]]} continue; set file}]
if {![llength $files]} {
    puts stderr "no test file matches \"$pattern\""
    exit 2
}
if {$wantsTargets} {
    puts [lsort -unique [concat {*}[lmap file $files {targetsFor $file}]]]
    exit
}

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

# One more than there are cores, since many tests spend their time waiting.
lassign [list 0 0 0 {} [expr {[exec nproc] + 1}]] passed failed skipped failures workers
for {set i $workers} {$i} {incr i -1} { coroutine worker$i work }
while {$workers} { vwait workers }
reportFailures
puts "$passed passed, $failed failed, $skipped skipped"
exit [expr {$failed || !$passed}]

# What every test file shares. Each runs in a scratch folder of its own, and ends with `finish`.
set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set inBrowser [expr {$tcl_platform(os) eq "Emscripten"}]
if {$inBrowser} { source $root/tests/browsers/scripts/browser.tcl }
package require tcltest
namespace import tcltest::test

set build [expr {[info exists env(TROUPE_BUILD)] ? $env(TROUPE_BUILD) : "$root/build"}]
set scratch [exec mktemp -d]
cd $scratch
set env(XDG_CACHE_HOME) $scratch/cache
# The driver writes its cache in the background, so that must outlast the scratch folder.
set env(MESA_SHADER_CACHE_DIR) $build/shader-cache
tcltest::configure -tmpdir $scratch
tcltest::testConstraint unsanitized [expr {[file tail $build] ni {sanitize races}}]
# ThreadSanitizer holds a signal back until the program next calls the C library.
tcltest::testConstraint promptSignals [expr {[file tail $build] ne "races"}]
tcltest::testConstraint gdal [expr {$inBrowser || [file exists $build/troupe-import-terrain]}]

# For a test of a bundled script.
proc constraintsOf {path} { expr {[string match *LoadTerrain* [readFile $path]] ? "gdal" : ""} }

proc finish {} {
    if {[info exists ::xvfb]} stopXvfb
    file delete -force {*}[glob -nocomplain $::scratch/*]
    tcltest::cleanupTests
    cd /
    file delete -force $::scratch
    if {[info commands StopMovie] ne ""} StopMovie
}

# Word by word, ignoring nesting: numbers within a tolerance, anything else exactly.
proc isNear {tolerance expected actual} {
    lassign [lmap text [list $expected $actual] {regexp -all -inline {[^\s{}]+} $text}] expected actual
    if {[llength $expected] != [llength $actual]} { return 0 }
    foreach a $expected b $actual {
        if {$a ne $b && ([catch {expr {abs($a - $b) <= $tolerance}} close] || !$close)} { return 0 }
    }
    return 1
}
tcltest::customMatch near {isNear 1e-6}

# A test on an empty world. The body's variables are its own.
proc check {name description body result {match near}} {
    set setup [expr {[info commands ClearWorld] ne "" ? "ClearWorld" : ""}]
    test $name $description -setup $setup -body [list apply [list {} $body]] -match $match -result $result
}

proc waitFor {condition} {
    for {set deadline [expr {[clock seconds] + 90}]} {![uplevel 1 [list expr $condition]]} {after 20} {
        if {[clock seconds] > $deadline} { error "gave up waiting for: $condition" }
    }
}

# The message of the error that the script raises.
proc refusal {script} {
    if {![catch {uplevel 1 $script} message]} { return "no error" }
    return $message
}

proc writeFile {path text args} {
    file mkdir [file dirname $path]
    set channel [open $path w]
    fconfigure $channel -encoding utf-8 {*}$args
    puts -nonewline $channel $text
    close $channel
    return $path
}

proc readFile {path args} {
    set channel [open $path]
    fconfigure $channel -encoding utf-8 {*}$args
    try { read $channel } finally { close $channel }
}

# Runs a command, and gives its {status stdout stderr}.
proc outcome {args} {
    set status 0
    try {
        exec {*}$args > $::scratch/.out 2> $::scratch/.err
    } trap CHILDSTATUS {- options} {
        set status [lindex [dict get $options -errorcode] 2]
    }
    list $status [string trimright [readFile $::scratch/.out]] [string trimright [readFile $::scratch/.err]]
}

proc troupe {args} {
    if {$::inBrowser} { return [runInPage {*}$args] }
    outcome $::build/troupe {*}$args
}

# Saves the script as s.tcl and runs it headless.
proc play {script args} { troupe run [writeFile s.tcl $script] --headless {*}$args }

# A picture is {width height bytes}.
proc loadPicture {path} {
    if {$::inBrowser} { return [decodePicture $path] }
    set pipe [open |[list $::build/tests/support/pixels $path] rb]
    try { list {*}[gets $pipe] [read $pipe] } finally { close $pipe }
}

# The colour at shares of the picture's width and height, from its top left.
proc pixel {picture x y} {
    lassign $picture width height bytes
    binary scan $bytes @[expr {3 * (int($y * $height) * $width + int($x * $width))}]cu3 color
    return $color
}

proc brightness {picture x y} { tcl::mathop::+ {*}[pixel $picture $x $y] }

proc colorsIn {picture} {
    binary scan [lindex $picture 2] cu* bytes
    lsort -unique [lmap {r g b} $bytes {list $r $g $b}]
}

# The largest difference in any channel, and the share of pixels that differ visibly.
proc difference {pathA pathB} { exec $::build/tests/support/pixels $pathA $pathB }

# How often a window is drawn under --quality auto, once that has settled. It reads the title that F3 shows.
#   usage: tclsh window.tcl BUILD ?PATTERN?        env: SCENES, SHOTS (a folder for a picture of each window)
lassign $argv build pattern
if {![string match *$pattern* window]} exit
source [file dirname [file normalize [info script]]]/../support/xvfb.tcl
set scenes [expr {[info exists env(SCENES)] ? $env(SCENES) : {tanks plaza minigolf canoe lanterns}}]
set env(ALSOFT_DRIVERS) null
lassign {12 10} secondsToSettle looks

proc rateOf {scene} {
    set pipe [open |[list timeout 60 $::build/troupe run $scene --size 1280x720 2> /dev/null]]
    try {
        after [expr {$::secondsToSettle * 1000}]
        set window [lindex [exec xdotool search --onlyvisible --name .] 0]
        exec xdotool windowfocus $window key F3
        set rates [lmap - [lrepeat $::looks {}] {
            after 600
            if {![regexp {(\d+) fps} [exec xdotool getwindowname $window] -> rate]} continue
            set rate
        }]
        if {[info exists ::env(SHOTS)]} { exec ffmpeg -v error -y -f x11grab -i $::env(DISPLAY) -frames:v 1 $::env(SHOTS)/$scene.png }
        lindex [lsort -integer $rates] [expr {[llength $rates] / 2}]
    } finally {
        catch {exec sh -c "kill [pid $pipe]"}
        catch {close $pipe}
    }
}

startXvfb
try {
    puts "\n| Scene, in a window of 1280x720 | Pictures a second |\n|---|--:|"
    foreach scene $scenes { puts "| $scene | [rateOf $scene] |" }
} finally {
    stopXvfb
}

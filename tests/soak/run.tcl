# Keeps a host busy on loopback, and fails unless its memory and descriptors stay flat.
#   usage: tclsh run.tcl BUILD        env: SOAK_SECONDS (600)
# Visitors come in waves, and the script is reloaded during every third. The host is sampled between waves, when only the
# residents are there. The first third of the samples is left out, while caches fill; the other two are compared.
set here [file dirname [file normalize [info script]]]
set env(TROUPE_BUILD) [file normalize [lindex $argv 0]]
set argv {}
source $here/../support/hosting.tcl
set seconds [expr {[info exists env(SOAK_SECONDS)] ? $env(SOAK_SECONDS) : 600}]
lassign {3 8 9 256} residents visitors fewestWaves slackKilobytes

proc expect {pipe pattern} {
    set line [await $pipe $pattern]
    if {![string match $pattern $line]} { error "no \"$pattern\" came: $line" }
    return $line
}

proc startBots {script args} {
    launch $::scratch/bots.err timeout [expr {$::seconds + 120}] \
        $::build/troupe join [dict get $::host url] --bot $::here/$script {*}$args
}

# A bare client, who builds and deletes, and then drops the connection with a request unanswered.
proc visitRudely {wave} {
    set pipe [launch $::scratch/bots.err $::build/tests/support/talk [dict get $::host base]socket]
    puts $pipe [subst {text {"type":"hello","version":1,"token":"[dict get $::host token]","name":"Rude $wave"}}]
    expect $pipe {*"welcome"*}
    foreach x {4 6 8} {
        puts $pipe [format {text {"type":"build","id":"b%d","what":"lamp","at":[%d,0,5]}} $x $x]
        regexp {"build":"?(\d+)} [expect $pipe {*"done"*}] -> number
        puts $pipe [subst {text {"type":"delete","id":"d$x","build":$number}}]
        expect $pipe {*"done"*}
    }
    puts $pipe {text {"type":"dig","id":"last","tool":"restore","at":[50,0,0]}}
    halt $pipe KILL
}

proc reload {wave} {
    writeFile world.tcl "[readFile $::here/world.tcl]# $wave\n"
    expect [dict get $::host pipe] begun
    incr ::reloads
}

# In every other wave, the visitors have been before.
proc playWave {wave} {
    set bots [startBots visitor.tcl --count $::visitors --seed $wave --name [expr {$wave % 2 ? "New $wave" : "Regular"}]]
    visitRudely $wave
    if {$wave % 3 == 0} { reload $wave }
    foreach - [lrepeat $::visitors {}] { expect $bots left }
    if {[set status [halt $bots ""]] != 0} { error "the visitors of wave $wave ended with $status" }
}

# The fewest descriptors in several looks, since sockets may be closing and the script is being watched.
proc sample {} {
    set process /proc/[worldProcess $::host]
    set descriptors [tcl::mathfunc::min {*}[lmap - [lrepeat 5 {}] { after 50; llength [glob $process/fd/*] }]]
    regexp {RssAnon:\s*(\d+)} [readFile $process/status] -> kilobytes
    list $kilobytes $descriptors
}

proc medianOfThird {samples third column} {
    set count [llength $samples]
    set part [lrange $samples [expr {$count * $third / 3}] [expr {$count * ($third + 1) / 3 - 1}]]
    lindex [lsort -integer -index $column $part] [expr {[llength $part] / 2}] $column
}

proc isFlat {samples column name slack} {
    lassign [lmap third {1 2} {medianOfThird $samples $third $column}] before after
    set flat [expr {$after <= $before + $slack}]
    puts "$name: $before in the middle third, $after in the last: [expr {$flat ? "flat" : "GROWING"}]"
    return $flat
}

proc soak {} {
    set ::host [startHost [writeFile world.tcl [readFile $::here/world.tcl]]]
    set ::reloads 0
    set staying [startBots resident.tcl --count $::residents]
    foreach - [lrepeat $::residents {}] { expect $staying ready }
    set began [clock seconds]
    for {set wave 1} {[clock seconds] < $began + $::seconds || $wave <= $::fewestWaves} {incr wave} {
        playWave $wave
        lappend samples [sample]
        if {$wave % 10 == 1} {
            puts [format "%4d s: %d kB, %d descriptors" [expr {[clock seconds] - $began}] {*}[lindex $samples end]]
        }
    }
    if {[await $staying * 1] eq "ended"} { error "the residents left" }
    halt $staying
    puts "[expr {[llength $samples] * ($::visitors + 1)}] visits, through $::reloads reloads"
    set flat [list [isFlat $samples 0 "Memory in kB" $::slackKilobytes] [isFlat $samples 1 Descriptors 0]]
    if {[set status [halt [dict get $::host pipe]]] != 0} { error "the host ended with $status" }
    if {0 in $flat} { error "the host grew" }
}

if {[set failed [catch soak why]]} {
    puts stderr "The soak failed: $why"
    foreach file [glob -nocomplain $scratch/*.err] { puts stderr [exec tail -n 5 $file] }
}
foreach pipe $running { halt $pipe }
cd /
file delete -force $scratch
exit $failed

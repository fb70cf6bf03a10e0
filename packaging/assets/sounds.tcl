# Synthesises the sounds in lib/assets/. It needs ffmpeg, for Ogg Vorbis.
#   usage: tclsh sounds.tcl
namespace path {::tcl::mathfunc ::tcl::mathop}
cd [file dirname [file normalize [info script]]]/../../lib/assets
set rate 32000
set tau [expr {2 * acos(-1)}]

proc silence {seconds} { lrepeat [round [* $seconds $::rate]] 0.0 }

proc pitch {midiNote} { expr {440 * 2 ** (($midiNote - 69) / 12.0)} }

# Each partial is a multiple of the pitch, a level, and the seconds in which it falls to 1/e.
proc note {midiNote seconds attack partials} {
    set samples {}
    set speed [* $::tau [pitch $midiNote]]
    for {set i 0} {$i < $seconds * $::rate} {incr i} {
        set t [expr {double($i) / $::rate}]
        set sum 0
        foreach {multiple level decay} $partials {
            set sum [expr {$sum + $level * exp(-$t / $decay) * sin($speed * $multiple * $t)}]
        }
        lappend samples [expr {$sum * min($t / $attack, 1, ($seconds - $t) / (0.3 * $seconds))}]
    }
    return $samples
}

proc bell {midiNote} { note $midiNote 1.6 0.002 {1 1 0.5  2 0.35 0.3  2.76 0.25 0.18  5.4 0.1 0.07} }
proc pluck {midiNote} { note $midiNote 2 0.006 {1 1 0.6  2 0.25 0.3  4 0.08 0.1} }
proc pad {midiNote} { note $midiNote 2.8 0.7 {1 1 9  1.004 0.4 9  2 0.15 4} }

# What runs past the end comes round to the start, so that a loop has no seam.
proc add {trackName time level samples} {
    upvar 1 $trackName track
    set at [round [* $time $::rate]]
    set length [llength $track]
    foreach sample $samples {
        set i [expr {$at % $length}]
        lset track $i [expr {[lindex $track $i] + $level * $sample}]
        incr at
    }
}

proc save {name peak track args} {
    set loudest 0
    foreach sample $track { set loudest [max $loudest [abs $sample]] }
    set encoder [open |[list ffmpeg -v error -y -f s16le -ar $::rate -ac 1 -i - -bitexact {*}$args $name] wb]
    puts -nonewline $encoder [binary format s* [lmap sample $track {expr {round(32767 * $peak * $sample / $loudest)}}]]
    close $encoder
}

set chime [silence 1.7]
add chime 0 1 [bell 84]
add chime 0.09 0.7 [bell 91]
save chime.ogg 0.7 $chime -c:a libvorbis -q:a 3

# A drum's pitch falls as it dies away; the overtone lets small speakers hear it.
for {set i 0} {$i < 0.3 * $rate} {incr i} {
    set t [expr {double($i) / $rate}]
    set phase [expr {$tau * (62 * $t + 3.3 * (1 - exp(-$t / 0.025)))}]
    lappend thud [expr {(exp(-$t / 0.07) * sin($phase) + 0.5 * exp(-$t / 0.03) * sin(2.7 * $phase)) * (1 - $t / 0.3)}]
}
save thud.wav 0.8 $thud -ar 16000

# Eight bars in C major, each a chord under four beats of melody.
set theme [silence 16]
set time 0
foreach {chord melody} {
    {48 55 64} {76 - 79 76}   {45 57 64} {72 - 76 -}   {41 57 60} {69 72 77 76}   {43 55 62} {74 - - -}
    {48 55 64} {76 - 79 84}   {45 57 64} {81 - 76 -}   {41 57 60} {77 76 72 69}   {43 55 62} {74 - 71 -}
} {
    foreach midiNote $chord { add theme $time 0.22 [pad $midiNote] }
    foreach midiNote $melody accompaniment [lmap i {1 2 1 2} {lindex $chord $i}] {
        add theme [+ $time 0.25] 0.14 [pluck $accompaniment]
        if {$midiNote ne "-"} {
            set sound [pluck $midiNote]
            foreach {delay level} {0 0.5  0.375 0.12  0.75 0.04} { add theme [+ $time $delay] $level $sound }
        }
        set time [+ $time 0.5]
    }
}
save theme.ogg 0.6 $theme -c:a libvorbis -q:a 2

# Noise through a filter that closes as it dies away, over a falling boom.
proc blast {seconds brightness depth} {
    lassign {0 0} once twice
    for {set i 0} {$i < $seconds * $::rate} {incr i} {
        set t [expr {double($i) / $::rate}]
        set opening [expr {0.015 + $brightness * exp(-12 * $t / $seconds)}]
        set once [expr {$once + $opening * (2 * rand() - 1 - $once)}]
        set twice [expr {$twice + $opening * ($once - $twice)}]
        set boom [expr {exp(-8 * $t / $seconds) * sin($::tau * ($depth * $t + 3 * (1 - exp(-$t / 0.03))))}]
        set level [expr {min($t / 0.002, 1) * (1 - $t / $seconds) ** 2}]
        lappend samples [expr {$level * tanh(1.5 * $twice / sqrt($opening) + 0.6 * $boom)}]
    }
    return $samples
}
srand 1
save shot.ogg 0.7 [blast 0.5 0.6 70] -c:a libvorbis -q:a 2
save blast.ogg 0.8 [blast 1.8 0.25 42] -c:a libvorbis -q:a 2

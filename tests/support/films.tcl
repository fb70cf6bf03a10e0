# Looking into films and sounds, with ffmpeg.
source [file join [file dirname [info script]] common.tcl]

proc probe {path entries args} {
    string map {, " "} [exec ffprobe -v error -count_packets {*}$args -show_entries $entries -of csv=p=0 file:$path]
}

proc decode {path args} {
    set pipe [open |[list ffmpeg -nostdin -v error -i file:$path {*}$args -] rb]
    try { read $pipe } finally { close $pipe }
}

proc pictures {path} {
    lassign [probe $path stream=width,height -select_streams v] width height
    set bytes [decode $path -vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24]
    set size [expr {3 * $width * $height}]
    for {set at 0} {$at < [string length $bytes]} {incr at $size} {
        lappend pictures [list $width $height [string range $bytes $at $at+[expr {$size - 1}]]]
    }
    return $pictures
}

# The left channel and the right, 48,000 numbers a second.
proc channels {path} {
    binary scan [decode $path -f s16le -ar 48000 -ac 2] s* samples
    list [lmap {left -} $samples {set left}] [lmap {- right} $samples {set right}]
}

# A 1 kHz tone at half of full scale, whose level is 0.354.
proc tone {path seconds} {
    exec ffmpeg -nostdin -v error -f lavfi -i aevalsrc=0.5*cos(2*PI*1000*t):s=48000 -af atrim=end=$seconds $path
}

# The root mean square between two times, as a share of full scale.
proc level {samples from to} {
    set part [lrange $samples [expr {round($from * 48000)}] [expr {round($to * 48000) - 1}]]
    expr {sqrt([tcl::mathop::+ {*}[lmap sample $part {expr {$sample ** 2}}]] / double([llength $part])) / 32768}
}

# When it becomes loud, each time that it has been quiet for a tenth of a second.
proc onsets {samples} {
    lassign {-4801 -1 {}} last i times
    foreach sample $samples {
        incr i
        if {abs($sample) < 6000} continue
        if {$i - $last > 4800} { lappend times [expr {$i / 48000.0}] }
        set last $i
    }
    return $times
}

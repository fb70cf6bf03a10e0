# Runs in the parent of a restricted script's interpreter, the sandbox. The sandbox starts as one of Tcl's safe
# interpreters, loses every command that is not listed here, and reaches files only through the Sandbox_ procs.
# `Readable path` is in C: it gives the file's real path, or refuses it. So is `Refuse what`, which throws the error.

set kept {
    :: {
        after append apply array binary break case catch chan clock close concat continue coroutine dict eof error eval
        expr fblocked fcopy fileevent flush for foreach format gets global if incr info join lappend lassign lindex
        linsert list llength lmap lrange lrepeat lreplace lreverse lsearch lset lsort namespace package pid proc puts
        read regexp regsub rename return scan seek set split string subst switch tailcall tell throw time trace try
        unset update uplevel upvar variable vwait while yield yieldto zlib
    }
    ::tcl {Bgerror prefix}
    ::tcl::chan {
        blocked close copy create eof event flush gets names pending pop postevent push puts read seek tell
    }
    ::tcl::info {
        args body cmdcount commands complete coroutine default errorstack exists frame functions globals level library
        locals patchlevel procs script sharedlibextension tclversion vars
    }
}
set keptNamespaces {
    ::oo ::tcl::array ::tcl::binary ::tcl::dict ::tcl::mathfunc ::tcl::mathop ::tcl::namespace ::tcl::prefix
    ::tcl::string
}
set refused {
    exec "run programs" socket "open sockets" load "load native code" unload "unload native code" cd "change folder"
    exit "end the host" ::tcl::chan::pipe "open pipes" ::tcl::chan::truncate "change files"
    ::tcl::info::hostname "ask about the machine" ::tcl::info::loaded "ask about the machine"
    ::tcl::info::nameofexecutable "ask about the machine"
}
set mostOpenFiles 64

# Where Tcl keeps the modules that come with it.
proc ModuleFolders {} {
    lmap folder [tcl::tm::path list] { if {[file isdirectory $folder]} { set folder } else continue }
}

proc Prune {namespace} {
    if {$namespace in $::keptNamespaces} return
    if {![dict exists $::kept $namespace]} { return [sandbox eval [list namespace delete $namespace]] }
    foreach command [sandbox eval [list info commands [string trimright $namespace :]::*]] {
        if {[namespace tail $command] ni [dict get $::kept $namespace]} { sandbox eval [list rename $command {}] }
    }
    foreach child [sandbox eval [list namespace children $namespace]] { Prune $child }
}

proc CreateSandbox {} {
    interp create -safe sandbox
    sandbox hide interp
    # A copy that the script cannot replace.
    sandbox eval {rename ::tcl::file::channels Channels}
    sandbox hide Channels
    Prune ::
    sandbox expose fconfigure
    foreach channel {stdout stderr} { interp share {} $channel sandbox }
    dict for {command what} $::refused { sandbox alias $command Refuse $what }
    foreach command {clock encoding file glob interp open source} { sandbox alias $command Sandbox_$command }
    sandbox alias pwd pwd
    sandbox eval [list array set env [concat {*}[lmap name {LANG LC_* TZ} {array get ::env $name}]]]
    sandbox eval [list set tcl_library [info library]]
    sandbox eval [list set auto_path [list [info library]]]
    Sandbox_source [file join [info library] init.tcl]
    sandbox eval [list ::tcl::tm::path add {*}[ModuleFolders]]
}

proc Sandbox_source {args} {
    set path [Readable [lindex $args end]]
    # In a safe interpreter, `package require` tries an index in every folder without looking first.
    if {[file tail $path] eq "pkgIndex.tcl" && ![file exists $path]} return
    sandbox invokehidden source {*}[lrange $args 0 end-1] $path
}

proc Sandbox_open {path {access r} {permissions {}}} {
    if {[string index $path 0] eq "|"} { Refuse "run programs" }
    foreach flag $access { if {$flag ni {r rb RDONLY BINARY NOCTTY NONBLOCK}} { Refuse "write files" } }
    set files [lsearch -all -not [sandbox invokehidden Channels] std*]
    if {[llength $files] >= $::mostOpenFiles} { Refuse "keep over $::mostOpenFiles files open" }
    set channel [open [Readable $path] $access]
    interp transfer {} $channel sandbox
    return $channel
}

proc Sandbox_file {subcommand args} {
    set subcommand [tcl::prefix match -message subcommand [dict keys [namespace ensemble configure file -map]] $subcommand]
    switch -- $subcommand {
        dirname - extension - join - nativename - pathtype - rootname - separator - split - tail {
            file $subcommand {*}$args
        }
        atime - executable - exists - isdirectory - isfile - mtime - owned - readable - size - type - writable {
            if {[llength $args] > 1} { Refuse "change files" }
            set answer [file $subcommand {*}[lmap path $args {Readable $path}]]
            expr {$subcommand eq "writable" ? 0 : $answer}
        }
        normalize { Readable [lindex $args 0] }
        stat - lstat {
            file stat [Readable [lindex $args 0]] status
            sandbox eval [list ::array set [lindex $args 1] [array get status]]
        }
        channels { sandbox invokehidden Channels {*}$args }
        copy - delete - link - mkdir - rename - tempfile { Refuse "change files" }
        default { Refuse "use `file $subcommand`" }
    }
}

# One step of the path at a time, so that it never looks into a folder that it may not.
proc Matches {folder parts types} {
    set parts [lassign $parts part]
    set real [Readable [expr {$folder eq "" ? "." : $folder}]]
    set names [glob -nocomplain -tails -directory $real -types [expr {[llength $parts] ? "d" : $types}] -- $part]
    concat {*}[lmap name $names {
        set path [file join $folder $name]
        if {[catch {Readable $path}]} continue
        expr {[llength $parts] ? [Matches $path $parts $types] : [list $path]}
    }]
}

proc MatchPattern {folder pattern types} {
    set parts [file split $pattern]
    while {[llength $parts] > 1 && ![regexp {[][*?{}\\]} [lindex $parts 0]]} {
        set parts [lassign $parts part]
        set folder [file join $folder $part]
    }
    if {[regexp {\.\.|\\|\{[^\}]*[\{/]} [join $parts /]] || [lindex $parts 0] eq "/"} {
        Refuse "use a pattern such as \"$pattern\", which could match outside its own folder"
    }
    Matches $folder $parts $types
}

proc Sandbox_glob {args} {
    array set given {-directory {} -path {} -types {}}
    while {[string index [lindex $args 0] 0] eq "-"} {
        set args [lassign $args option]
        set option [tcl::prefix match {-directory -join -nocomplain -path -tails -types --} $option]
        if {$option eq "--"} break
        if {$option in {-directory -path -types}} { set args [lassign $args given($option)] } else { set given($option) 1 }
    }
    if {[info exists given(-join)]} { set args [list [join $args /]] }
    set folder $given(-directory)
    if {$given(-path) ne ""} {
        regexp {^(.*/)?(.*)$} $given(-path) -> folder prefix
        set args [lmap pattern $args {string cat $prefix $pattern}]
    }
    set found [concat {*}[lmap pattern $args {MatchPattern $folder $pattern $given(-types)}]]
    if {![llength $found] && ![info exists given(-nocomplain)]} {
        throw {TCL OPERATION GLOB NOMATCH} "no files matched glob pattern \"[join $args]\""
    }
    if {![info exists given(-tails)]} { return $found }
    lmap path $found { file join {*}[lrange [file split $path] [llength [file split $folder]] end] }
}

# A locale and an encoding are both names of files.
proc Sandbox_clock {args} {
    foreach option $args value [lrange $args 1 end] {
        if {[string match -l* $option] && ![regexp {^[\w-]*$} $value]} { Refuse "use the locale \"$value\"" }
    }
    clock {*}$args
}

proc Sandbox_encoding {subcommand args} {
    set converts [expr {$subcommand in {convertfrom convertto} && ([llength $args] < 2 || [lindex $args 0] in [encoding names])}]
    if {!$converts && [list $subcommand {*}$args] ni {names system}} {
        Refuse "use `encoding $subcommand` with \"[lindex $args 0]\""
    }
    encoding $subcommand {*}$args
}

proc Sandbox_interp {subcommand args} {
    if {$subcommand ni {alias aliases bgerror exists issafe target}} { Refuse "use `interp $subcommand`" }
    sandbox invokehidden interp $subcommand {*}$args
}

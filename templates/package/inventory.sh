# A package lists its own files, so that nothing else in its folder is ever removed.
list=scripts/package_files

# Prints a checksum, a size and a path for each file and link below the folder $1.
inventory() {
    (cd "$1" && find . -type f ! -path "./$list" -exec cksum {} + && find . -type l -exec printf 'link - %s\n' {} +)
}

# Removes those files below the folder $1 that its list has and that are unchanged.
remove_listed_files() {
    inventory "$1" | grep -aFxf "$1/$list" | cut -d' ' -f3- | while IFS= read -r path; do
        rm -f -- "$1/$path"
        (cd "$1" && rmdir -p -- "${path%/*}" 2>/dev/null) || true
    done
    rm -f -- "$1/$list"
    (cd "$1" && rmdir -p scripts framework op_proto/lib op_impl/ai_core/tbe/config 2>/dev/null) || true
}

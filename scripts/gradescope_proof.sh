#!/usr/bin/env bash
# Build the Gradescope image in a clean Debian root, and grade uploads in it under Gradescope's
# default limits. Needs root, debootstrap, and fitgrade installed in `python3`.
# SUITE and MIRROR choose the system. PYTHON chooses the host's interpreter.
set -euo pipefail
python=${PYTHON:-python3}
suite=${SUITE:-bookworm}
companion=("$python" "$(dirname "$(realpath "$0")")/gradescope_proof.py")

if [ "$(id -u)" != 0 ] || ! command -v debootstrap >/dev/null; then
    echo "Run this as root, with debootstrap installed." >&2
    exit 2
fi

work=$(mktemp -d -t gradescope-proof-XXXXXX)
root=$work/root
groups=()

clean_up() {
    wait
    remove_cgroup || true
    # Every mount is made in a private namespace, and goes with it. Make sure before deleting.
    if grep -qF " $work/" /proc/mounts; then
        echo "Something is still mounted under $work, so it was not deleted." >&2
    else
        rm -rf --one-file-system "$work"
    fi
}
trap clean_up EXIT

own_cgroup() {
    awk -F: -v name="$1" '$2 ~ "(^|,)" name "(,|$)" { print $3 }' /proc/self/cgroup
}

# Below this process's own cgroup where possible, so that limits set on it still hold.
create_cgroup() {
    local name parent
    name=$(basename "$work")
    if [ -f /sys/fs/cgroup/cgroup.controllers ]; then
        # In v2, only a group without processes can hand controllers down.
        parent=/sys/fs/cgroup$(own_cgroup "")
        until grep -w memory "$parent/cgroup.subtree_control" | grep -qw cpu; do
            if [ "${parent%/}" = /sys/fs/cgroup ]; then
                echo "No cgroup above this process offers the cpu and memory controllers." >&2
                exit 2
            fi
            parent=$(dirname "$parent")
        done
        groups=("$parent/$name")
        mkdir "${groups[@]}"
        echo 768M >"${groups[0]}/memory.max"
        echo "50000 100000" >"${groups[0]}/cpu.max"
        [ ! -f "${groups[0]}/memory.swap.max" ] || echo 0 >"${groups[0]}/memory.swap.max"
        peak_file=${groups[0]}/memory.peak events_file=${groups[0]}/memory.events
    else
        groups=("/sys/fs/cgroup/memory$(own_cgroup memory)/$name")
        groups+=("/sys/fs/cgroup/cpu$(own_cgroup cpu)/$name")
        mkdir "${groups[@]}"
        echo 768M >"${groups[0]}/memory.limit_in_bytes"
        echo 0 >"${groups[0]}/memory.swappiness"
        echo 100000 >"${groups[1]}/cpu.cfs_period_us"
        echo 50000 >"${groups[1]}/cpu.cfs_quota_us"
        peak_file=${groups[0]}/memory.max_usage_in_bytes events_file=${groups[0]}/memory.oom_control
    fi
}

remove_cgroup() {
    [ ${#groups[@]} = 0 ] || rmdir "${groups[@]}"
    groups=()
}

# Run a command as a container would: in the root, with its own processes, in the cgroup if any.
contained() {
    local kernel=$1 outside=() inside=() proxies=()
    shift
    [ "$kernel" = as-it-is ] || outside=("${companion[@]}" without-landlock)
    [ "$kernel" != no-chroot-either ] || inside=(setpriv --bounding-set -sys_chroot)
    mapfile -t proxies < <(env | grep -iE '^(https?|no)_proxy=')
    # shellcheck disable=SC2016
    "${outside[@]}" bash -ec 'until [ "$1" = -- ]; do echo $$ >"$1/cgroup.procs"; shift; done
        shift; exec "$@"' - "${groups[@]}" -- \
        unshare --mount --pid --kill-child --mount-proc --root="$root" --wd=/autograder \
        /usr/bin/env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin "${proxies[@]}" \
        "${inside[@]}" "$@"
}

logged() {
    "$@" >"$work/log" 2>&1 || { tail -n 40 "$work/log" >&2 && return 1; }
}

megabytes() { du -sxm "$root" | cut -f1; }

echo "Releasing the assignment, and grading the uploads with fitgrade grade."
logged "${companion[@]}" prepare "$work"

echo "Building a clean $suite root."
# shellcheck disable=SC2016
mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' "Codename: $suite" | sed -n 1p)}
logged unshare --mount debootstrap --variant=minbase "$suite" "$root" ${mirror:+"$mirror"}
cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
apt-config dump | grep -iE '^Acquire::https?::Proxy' >"$root/etc/apt/apt.conf.d/proxy" || true
"${companion[@]}" share-network-settings "$root"

mkdir -p "$root/autograder"
cp -r "$work/source" "$root/autograder/"
cp "$work/source/run_autograder" "$root/autograder/"
chmod +x "$root/autograder/run_autograder"

bare=$(megabytes) SECONDS=0
logged contained as-it-is bash source/setup.sh
tail -n 1 "$work/log"
echo "setup.sh took $SECONDS s and added $(($(megabytes) - bare)) MB to a root of $bare MB."

failures=0
for kernel in as-it-is no-landlock no-chroot-either; do
    mode=$(contained "$kernel" /opt/fitgrade/venv/bin/python -c \
        'from fitgrade.sandbox.policy import available_mode; print(available_mode()[0])')
    printf '\nKernel: %s. Confinement: %s.\n' "$kernel" "$mode"
    if [ "$kernel" != as-it-is ]; then
        [ "$mode" = user ]
        if contained "$kernel" unshare --user true 2>/dev/null; then
            echo "User namespaces are still available." >&2
            exit 1
        fi
        logged contained "$kernel" bash source/setup.sh # the image may be built on such a kernel
    fi
    for upload in "$work"/uploads/*; do
        # Gradescope gives each submission a fresh container, with everything readable by all.
        rm -rf "$root"/autograder/{submission,results} "$root"/tmp/*
        mkdir "$root"/autograder/{submission,results}
        cp "$upload" "$root/autograder/submission/"
        chmod -R a+rX "$root/autograder"
        create_cgroup
        SECONDS=0
        contained "$kernel" timeout 600 ./run_autograder
        seconds=$SECONDS peak=$(($(cat "$peak_file") >> 20))
        kills=$(awk '$1 == "oom_kill" { print $2 }' "$events_file")
        remove_cgroup
        verdict=$("${companion[@]}" check "$work" "$upload" "$root/autograder/results/results.json") ||
            failures=$((failures + 1))
        if [ "$kills" != 0 ]; then
            verdict+=" FAILED: the kernel killed a process for memory."
            failures=$((failures + 1))
        fi
        printf '  %-22s %4d s %4d MB  %s\n' "$(basename "$upload" .ipynb)" "$seconds" "$peak" "$verdict"
    done
done

printf '\nFailures: %d.\n' "$failures"
[ "$failures" = 0 ]

"""An installed collsim, away from its source and build trees."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import COLLSIM, ROOT
from installed_mpi import ON_ONE_HOST

BUILD = Path(COLLSIM).parent
NOBODY = 65534


def shell(script, **options):
    result = subprocess.run(["bash", "-euo", "pipefail", "-c", script], capture_output=True,
                            text=True, timeout=400, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix():
    """Installed in one place and then moved to another, which anyone may read."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        shell(f"cmake --install '{BUILD}' --prefix '{folder}/first'")
        yield Path(folder, "first").rename(Path(folder, "my tools"))


def as_stranger(prefix, script):
    """As root, hides the source and build trees and becomes an ordinary user."""
    home = Path(tempfile.mkdtemp(prefix="home folder ", dir=prefix.parent))
    environment = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(home), "COLLSIM": "collsim",
                   "PREFIX": str(prefix), "SCRIPT": script}
    shutil.copy(ROOT / "scripts" / "demo", home / "main-job")
    shutil.copy(ROOT / "scripts" / "quietly", home)
    shutil.copy(ROOT / "tests" / "data" / "probes.c", home / "my probes.c")
    command = 'bash -euo pipefail -c "$SCRIPT"'
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode == 0:
        os.chown(home, NOBODY, NOBODY)
        environment |= {"SOURCE": str(ROOT), "BUILD": str(BUILD)}
        command = f"""unshare --mount sh -ec 'mount -t tmpfs none "$BUILD"
            mount -t tmpfs none "$SOURCE"
            setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups {command}'"""
    return home, shell(command, cwd=home, env=environment)


def test_the_main_job_runs(prefix):
    home, _ = as_stranger(prefix, "./main-job ethernet-10g 3..4")
    assert (home / "demo" / "decisions.png").read_bytes().startswith(b"\x89PNG")
    assert "coll_tuned_dynamic_rules_filename" in (home / "demo" / "report.html").read_text()


def test_the_preload_library_profiles_a_program(prefix):
    library = next(prefix.glob("lib*/**/libcollsim-preload.so"), None)
    assert bool(library) == (BUILD / "libcollsim-preload.so").exists()
    if not library:
        pytest.skip("collsim was built without an MPI")
    # LD_PRELOAD cannot hold the blank in this prefix.
    shell(f"""mpicc '{ROOT}/scripts/benchmarks/small_application.c' -o program
        OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self UCX_TLS=self \\
            LD_LIBRARY_PATH='{library.parent}' LD_PRELOAD={library.name} \\
            COLLSIM_PROFILE=profile.csv ./program""")
    assert "allreduce,1,1,1,1048576,yes,11," in Path("profile.csv").read_text()


def test_a_users_file_compiles_for_every_engine(prefix):
    _, output = as_stranger(prefix, """
        mine=(bcast --load 'my probes.c' --algorithm works_after_sending --ranks 2)
        collsim run "${mine[@]}" --platform torus --size 8 --format csv
        collsim run "${mine[@]}" --platform torus --size 8 --format csv --engine flow
        collsim run "${mine[@]}" --model "$PREFIX/share/collsim/examples/textbook-loggp.json" \\
            --size 8 --format csv
        collsim check "${mine[@]}" --format csv || test $? = 1""")
    assert output.count(",ok,") == 3 and "wrong-result" in output


def test_the_man_page_and_completion_know_the_options(prefix):
    manual = shell(f"man --warnings -l '{prefix}/share/man/man1/collsim.1' 2>&1")
    assert "--max-slowdown" in manual and "warning:" not in manual

    def complete(*words):
        return as_stranger(prefix, f"""
            set +e; . "$PREFIX/share/bash-completion/completions/collsim"
            COMP_WORDS=(collsim {' '.join(words)}) COMP_CWORD={len(words)}
            _collsim collsim "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}" """)[1].split()

    assert complete("com") == ["compare"]
    assert complete("run", "allr") == ["allreduce"]
    assert complete("run", "bcast", "--engine", "f") == ["flow"]
    assert complete("tune", "--routing", "a") == ["adaptive"]
    assert complete("compare", "--max") == ["--max-slowdown"]
    assert complete("run", "bcast", "--algorithm", "pipeline") == ["pipeline"]
    assert complete("run", "bcast", "--platform", "drag") == ["dragonfly"]


def test_the_debian_package_names_what_it_needs():
    shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -B .")
    package, = Path().glob("collsim_*.deb")
    depends = {entry.split()[0] for entry in shell(f"dpkg-deb -f {package} Depends").split(",")}
    assert {"libjson-glib-1.0-0", "python3-matplotlib", "gcc"} <= depends
    assert any(name.startswith("libsimgrid") for name in depends)
    shell(f"dpkg-deb -x {package} root")
    assert "binomial" in shell("root/usr/bin/collsim run bcast --platform torus --ranks 3 --size 8")


def test_an_mpi_program_calls_the_library_through_an_exported_table(prefix):
    if not (prefix / "include" / "collsim.h").exists():
        pytest.skip("collsim was built without an MPI")
    Path("table.json").write_text("""{"format": "collsim-table", "format_version": 1, "rows": [
        {"collective": "allreduce", "element_bytes": 4, "min_ranks": 2, "max_ranks": 4, "rules": [
         {"min_bytes": 0, "algorithm": "sra_knomial:radix=3"}]}]}""")
    package, = prefix.glob("lib*/**/pkgconfig")
    output = shell(f"""'{prefix}/bin/collsim' export table.json --to c -o choose.c >&2
        eval mpicc '"$PROGRAM"' choose.c "$(pkg-config --cflags --libs collsim)" -o program
        mpirun {" ".join(ON_ONE_HOST["openmpi"])} -np 3 ./program""", env={
        **os.environ, "PKG_CONFIG_PATH": str(package),
        "PROGRAM": str(ROOT / "tests" / "data" / "calls_the_library.c")})
    assert output == "sra_knomial:radix=3 3\n" * 3

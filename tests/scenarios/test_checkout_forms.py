"""In every form of checkout, testsift sees the change set that git sees, or the truth git hides."""

import pytest

from harness import CANNOT_RUN, RUN_ALL, Repo

# `feat` is 3 commits from its fork point, `far` 25, and main has moved on by 5.
ORIGIN = """
    git init -q "$@"; cd "$1"; mkdir a b c
    for file in a/1 a/2 a/3 b/1 b/2 b/3 c/1 c/2 top; do echo "text $file" >$file; done
    ln -s 1 a/link; echo '*.log' >.gitignore; git add .; git commit -qm root
    grow() { for i in $(seq $2); do echo $i >>$1; git commit -qam "$1 $i"; done; }
    grow c/1 30; git branch far; git branch feat; grow c/2 5
    git switch -q feat; grow a/1 2; grow b/1 1
    git switch -q far; grow a/1 25
    git switch -q main; git config uploadpack.allowFilter true; git repack -qad
"""

# A form leaves its checkout in the current folder. The base is origin/main unless it calls `base`.
VOCABULARY = """
    clone() { git clone -q -b feat "$@" "file://$ORIGINS/${from:-origin}" "${into:-.}"; }
    edit() { echo x >>a/2; git add a/2; echo x >>a/3; echo x >a/new; echo x >a/x.log; }
    base() { git rev-parse "$1" >../base; }
    merge_pull_request() { git switch -q --detach; git merge -q --no-ff -m merge origin/feat; }
    ignoring() { git add -f -- '*.gitignore'; git commit -qm ignore; }
    superproject() {
        into=../super clone
        git -C ../super submodule -q add "file://$ORIGINS/origin" lib
        git -C ../super commit -qm lib
        git clone -q "$@" ../super .; base HEAD
    }
    echo origin/main >../base
"""

FORMS = {
    "plain": "clone; edit",
    "shallow, head only": "clone --depth 1; base HEAD; edit",
    "shallow, base inside": "clone --depth 20 --no-single-branch; edit",
    "shallow merge": """into=../full clone -b main; (cd ../full; merge_pull_request)
        git clone -q --depth 2 "file://$PWD/../full" .; base HEAD^1; edit""",
    "blobless": "clone --filter=blob:none; edit",
    "treeless": "clone --filter=tree:0; edit",
    "partial clone": "clone --filter=blob:none; git config extensions.partialClone origin; edit",
    "sparse cone": "clone; git sparse-checkout set a; edit",
    "sparse index": "clone; git sparse-checkout set --sparse-index a; edit",
    "sparse disabled": "clone; git sparse-checkout set a; git sparse-checkout disable; edit",
    "sparse, edit outside": "clone; git sparse-checkout set a; mkdir b; echo x >b/2; edit",
    "worktree": 'into=../main clone -b main; git -C ../main worktree add -q "$PWD" feat; edit',
    "pull request merge": "clone -b main; merge_pull_request; edit",
    "submodule pointer": "superproject --recursive; git -C lib checkout -q @~; git commit -qam up",
    "submodule moved": "superproject --recursive; git -C lib checkout -q @~",
    "submodule dirty": "superproject --recursive; echo x >>lib/top",
    "submodule untracked": "superproject --recursive; echo x >lib/new",
    "submodule absent": "superproject; edit",
    "submodule ignored": """superproject --recursive; git config submodule.lib.ignore all
        git -C lib checkout -q @~; git update-index lib; git commit -q --allow-empty -m up""",
    "split index": "clone; git update-index --split-index; edit",
    "index version 4": "clone; git update-index --index-version 4; edit",
    "many files": "clone -c feature.manyFiles=true; edit",
    "no index checksum": "clone -c index.skipHash=true; edit",
    "commit graph": """clone; git commit-graph write --reachable --changed-paths
        git multi-pack-index write; edit""",
    "split commit graph": "clone; git commit-graph write --reachable --split; edit",
    "alternates": 'clone --reference "$ORIGINS/origin"; edit',
    "sha256": "from=sha256 clone; edit",
    "autocrlf": "clone -c core.autocrlf=true; touch b/*; edit",
    "eol attribute": """clone; echo 'b/* text eol=crlf' >.gitattributes; git add .; git commit -qm e
        rm b/*; git checkout -q b; touch b/*; edit""",
    "lfs": """clone; git lfs install --local; git lfs track '*.bin'; echo 1 >x.bin; echo 2 >y.bin
        git add .; git commit -qm lfs; base HEAD; touch -d 2001-01-01 x.bin; echo 3 >y.bin""",
    "mode": "clone; chmod +x b/2; git commit -qam mode; chmod +x b/3",
    "links": "clone; ln -sf 2 a/link; rm b/2; ln -s 1 b/2; ln -s ../a c/folder",
    "conflict": "clone; echo y >>c/2; git commit -qam c; ! git merge -q origin/main",
    "intent to add": "clone; echo x >new; touch empty; git add -N new empty",
    "file and folder swapped": """clone; git mv b/2 b/moved
        rm top; mkdir top; echo x >top/f; rm -r c; echo x >c""",
    "same size and time": """clone; touch -d 2020-01-01 b/2; git status; sleep 1.1
        echo 'TEXT b/2' >b/2; touch -d 2020-01-01 b/2""",
    "nested negation": "clone; echo '!keep.log' >b/.gitignore; ignoring; echo x >b/keep.log",
    "glob negation": r"clone; printf '*.g.*\n!*.py\n' >>.gitignore; ignoring; echo x >b/t.g.py",
    "allow list": r"""clone; printf '*\n!*/\n!*.py\n' >.gitignore; ignoring
        mkdir d; echo x >d/n.py; echo x >b/n.py""",
    "negated exclude": """clone; echo '*.py' >>.git/info/exclude; echo '!t.py' >>.gitignore
        ignoring; echo x >t.py""",
    "all folders ignored": "clone; echo '*/' >>.gitignore; ignoring; echo x >t.py",
    "nested repository": "clone; into=inner clone",
    "criss-cross": """clone; git switch -qc other origin/main; git merge -q --no-edit feat
        git switch -q feat; git merge -q --no-edit origin/main; base other""",
    "replaced commit": "clone; git replace --graft HEAD~2 origin/main",
}

# git reports no change in b/2, although tests would see one.
HIDDEN_FROM_GIT = {
    "assume unchanged": "clone; git update-index --assume-unchanged b/2; echo x >>b/2",
    "skip worktree": "clone; git update-index --skip-worktree b/2; echo x >>b/2",
}

NO_MERGE_BASE = {
    "depth 1": "clone --depth 1 --no-single-branch",
    "base outside": "clone --depth 20 --no-single-branch -b far",
    "two fetches": "clone --depth 1; git fetch -q --depth 20 origin main:refs/remotes/origin/main",
}


@pytest.fixture(scope="session")
def origins(tmp_path_factory):
    folder = Repo(tmp_path_factory.mktemp("origins"))
    for arguments in (["origin"], ["sha256", "--object-format=sha256"]):
        folder.run("bash", "-ec", ORIGIN, "bash", *arguments)
    return folder.root


@pytest.fixture
def check_out(repo, origins):
    """Makes a form in `repo`, and returns its base."""

    def make(form):
        repo.sh(VOCABULARY + form, env={"ORIGINS": str(origins)})
        return repo.read("../base").strip()

    return make


def changes_by_testsift(repo, base):
    result = repo.select("--since", base, "--format", "json")
    assert result.code == RUN_ALL, str(result)
    return {change["path"].rstrip("/") for change in result.json["changes"]}


def changes_by_git(repo, base):
    flags = ("--no-renames", "--ignore-submodules=none")
    status = repo.run("git", "status", "--porcelain", "-uall", *flags).lines
    paths = {line[3:].rstrip("/") for line in status}
    for fork in repo.git("merge-base", "--all", base, "HEAD").split():
        paths.update(repo.git("diff", "--name-only", *flags, fork, "HEAD").splitlines())
    assert paths, "the form changes nothing"
    return paths


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_same_as_git(repo, check_out, form):
    base = check_out(form)
    assert changes_by_testsift(repo, base) == changes_by_git(repo, base)


@pytest.mark.parametrize("form", HIDDEN_FROM_GIT.values(), ids=HIDDEN_FROM_GIT)
def test_wider_than_git(repo, check_out, form):
    base = check_out(form)
    assert changes_by_testsift(repo, base) == changes_by_git(repo, base) | {"b/2"}


def test_index_that_a_hook_is_given(repo, check_out):
    base = check_out("""clone; cp .git/index .git/other; echo x >>b/2
        GIT_INDEX_FILE=.git/other git add b/2; git checkout -q b/2""")
    repo.env["GIT_INDEX_FILE"] = ".git/other"
    assert changes_by_testsift(repo, base) == {"a/1", "b/1", "b/2"}


@pytest.mark.parametrize("form", NO_MERGE_BASE.values(), ids=NO_MERGE_BASE)
def test_shallow_clone_with_no_merge_base(repo, check_out, form):
    assert "git fetch" in repo.expect(CANNOT_RUN, "--since", check_out(form)).err


def test_no_commit_yet(repo):
    repo.sh("git init -q; echo x >staged; git add staged")
    assert "commit" in repo.expect(CANNOT_RUN).err


@pytest.mark.parametrize("trusted", ["{root}", "*"])
def test_checkout_of_another_user(repo, check_out, trusted):
    base = check_out("clone; edit")
    want = changes_by_git(repo, base)
    # git's own switch for this case, since only root could really give the files away.
    repo.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert "safe.directory" in repo.expect(CANNOT_RUN, "--since", base).err
    repo.write({"../gitconfig": f"[safe]\ndirectory = {trusted.format(root=repo.root)}\n"})
    repo.env["GIT_CONFIG_GLOBAL"] = str(repo.root.parent / "gitconfig")
    assert changes_by_testsift(repo, base) == want


@pytest.mark.parametrize(
    "form",
    ["blobless", "treeless", "sparse index", "worktree", "sha256", "autocrlf", "eol attribute"],
)
def test_build_and_select(repo, check_out, form):
    check_out(FORMS[form] + "; git stash -qu")
    repo.build_json({"near": ["a/2"], "far": ["b/2"]})
    repo.sh("echo x >>a/2")
    repo.expect(["near"], "--since", "HEAD")

#include "cli/command_guide.h"

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::string_view command_examples = R"(chat -p "Rename the field in api and update its callers in web"
run -- npm test
undo --dry-run
commit -m "Rename the field"
test --all
dev logs api
link --remove
ui --no-open
acp --agent claude
mcp -w shop
tool grep '{"pattern": "TODO"}'
reference --man
disk --free
grep -g '*.ts' 'fetchUser\('
glob '**/*.test.js'
find user service
map api
references fetchUser --source
why api:src/user.ts:12
lineage api/add-nickname
workspace create shop api web
workspace export -o shop.code-workspace
workspace show shop
workspace rename shop store
workspace delete shop
project add ../docs --read-only
project remove docs
project rename web storefront
project reorder web api
project primary web
project relocate api ~/code/api
context add --role dependency ../sdk
context remove sdk
direction new gift-cards --from origin/main
direction show gift-cards
direction path gift-cards web
direction open gift-cards
direction diff gift-cards --stat
direction revert gift-cards api:src/user.ts --hunk 2
direction sync gift-cards
direction merge gift-cards --squash -m "Add gift cards"
direction push gift-cards --dry-run
direction pr gift-cards --draft
direction checks gift-cards --send all
direction finish gift-cards
direction remove gift-cards
direction chat gift-cards
direction stop gift-cards
direction resume gift-cards
direction goal gift-cards "Sell gift cards at checkout"
direction start gift-cards --approve edits
direction spare --make
session list --search "gift card"
session attach s-4k2m
session show s-4k2m
session fork s-4k2m --add-dir ../docs
session rename -s s-4k2m "Gift cards"
session stop s-4k2m
session delete s-4k2m
checkpoint create -m "Before the upgrade"
checkpoint diff c-7h3q
checkpoint restore c-7h3q api:src/user.ts
checkpoint prune --keep 20
checkpoint unprotect api:data/large.db
checkpoint protect api:data/large.db
checkpoint disable -s s-4k2m
checkpoint enable -s s-4k2m
agent install claude
agent login claude
agent add mine -- my-agent --acp
agent remove mine
grant read ~/datasets
grant write ~/.cache/my-tool
grant socket /run/postgresql/.s.PGSQL.5432
grant variable DATABASE_URL
grant hide '.env*'
grant remove DATABASE_URL
network allow localhost:5432
network remove localhost:5432
inbox approve r-9d5x
inbox reject r-9d5x --reason "Use the staging database"
inbox answer r-9d5x store=Redis
plan show p-2n8w
proposal create api/add-nickname
proposal show api/add-nickname
proposal confirm api/add-nickname
proposal apply api/add-nickname
proposal archive api/add-nickname
proposal drop api/add-nickname
spec list api
spec show api:openspec/specs/users/spec.md
task create "Add gift cards"
task show t-6b1c
task update t-6b1c --title "Sell gift cards"
task delete t-6b1c
knowledge add "Prices are stored in cents"
knowledge search prices
knowledge show k-3f7r
knowledge update k-3f7r --text "Prices are integers"
knowledge confirm k-3f7r
knowledge forget k-3f7r
knowledge export -o knowledge.json
knowledge import knowledge.json
memory list api
memory forget 12
)";

}  // namespace

std::string_view command_overview() {
  return R"(Banyan hosts a coding agent across several repositories.

Every day   chat           Work with an agent; plain `banyan` does this too
            undo           Take back the last turn in all repositories
            status, diff   Show what has changed in all of them
            test, commit   Test what a change touches; commit in all or none
            run            Run any program in the sandbox
            ui, inbox      Open the web page; list what waits for you

Directions  direction      Parallel work: new, list, diff, merge, pr, checks
            dev            Start the projects' dev servers
            deps, link     Show who depends on whom; use the sibling's copy

Look up     grep, glob, find, references, map, why, index
History     session, checkpoint, lineage, overview
Plan        task, plan, proposal, spec, knowledge, memory
Set up      workspace, project, context, agent, grant, network
Connect     acp (editors), mcp (other clients), tool
Maintain    doctor, disk, daemon, reference

All take -w WORKSPACE, -d DIRECTION, -s SESSION, --json and --yes.
`banyan COMMAND --help` has an example, and `banyan help all` lists every one.
)";
}

std::string_view example_of(std::string_view words) {
  for (const std::string_view line : split(command_examples, '\n')) {
    if (line.starts_with(words) && line.substr(words.size()).starts_with(' ') && words != "inbox") return line;
  }
  return {};
}

}  // namespace banyan

package secrets

import (
	"strings"
	"testing"
)

func TestPasswordsInCommandLines(t *testing.T) {
	for text, want := range map[string]string{
		`"mysql -uroot -phunter2 *": "allow"`:        `"mysql -uroot -p******* *": "allow"`,
		`mysql -e "SHOW TABLES;" -pabc db`:           `mysql -e "SHOW TABLES;" -p*** db`,
		`mysql -p'two words' db`:                     `mysql -p'*********' db`,
		`"/usr/bin/mysqldump -p\"s3cret\" db"`:       `"/usr/bin/mysqldump -p\"******\" db"`,
		`["mysql", "-h", "db", "-pa!b"]`:             `["mysql", "-h", "db", "-p***"]`,
		"[\n \"sshpass\",\n \"-p\",\n \"abc\"\n]":    "[\n \"sshpass\",\n \"-p\",\n \"***\"\n]",
		`wp db query --dbpass=hunter2x *`:            `wp db query --dbpass=******** *`,
		`mytool --bypass=hunter2x`:                   "",
		`sshpass -p abc ssh box`:                     `sshpass -p *** ssh box`,
		`docker login -u me -p abc`:                  `docker login -u me -p ***`,
		`redis-cli -a abc ping`:                      `redis-cli -a *** ping`,
		`curl -u me:abc https://example.com`:         `curl -u me:*** https://example.com`,
		`curl --user=me:abc x`:                       `curl --user=me:*** x`,
		`openssl enc -pass pass:abc`:                 `openssl enc -pass pass:***`,
		`openssl enc -k abc`:                         `openssl enc -k ***`,
		`openssl req -keyout my.pem`:                 "",
		`xfreerdp /u:me /p:abc /v:box`:               `xfreerdp /u:me /p:*** /v:box`,
		`"htpasswd -bc users me abc": "allow"`:       `"htpasswd -bc users me ***": "allow"`,
		`"htpasswd -b users *": "deny"`:              "",
		`htpasswd -c users me`:                       "",
		`MySQL.exe -pabc`:                            `MySQL.exe -p***`,
		`mycli -u root -p abc`:                       `mycli -u root -p ***`,
		`["npx", "mysql-mcp-server", "-p", "abc"]`:   `["npx", "mysql-mcp-server", "-p", "***"]`,
		`sudo -S true <<< abc`:                       `sudo -S true <<< ***`,
		`docker login --password-stdin <<< "abc"`:    `docker login --password-stdin <<< "***"`,
		`mc alias set m http://h admin abc`:          `mc alias set m http://h admin ***`,
		`sudo tee notes.txt <<< abc`:                 "",
		`mc alias list`:                              "",
		`mysqlimport -pabc`:                          `mysqlimport -p***`,
		`curl -su me:abc x`:                          `curl -su me:*** x`,
		`keytool -storepass abc`:                     `keytool -storepass ***`,
		`influx -password abcd`:                      `influx -password ****`,
		`app --db-pass=abcd --bypass rules`:          `app --db-pass=**** --bypass rules`,
		`echo "a b" | sudo -S ls`:                    `echo "***" | sudo -S ls`,
		`sqlplus scott/tiger@db`:                     `sqlplus scott/*****@db`,
		`serve root:abcd@tcp`:                        `serve root:****@tcp`,
		`serve root:abcd@unix(/tmp/db)/shop`:         `serve root:****@unix(/tmp/db)/shop`,
		`serve root:abcd@tcp(db)/shop`:               `serve root:****@tcp(db)/shop`,
		`npm config set _authToken abcd`:             `npm config set _authToken ****`,
		`git clone https://a1b2c3d4e5f6@example.com`: `git clone https://************@example.com`,
		`git clone ssh://git@example.com`:            "",
		`echo abc | sort`:                            "",
		`sqlplus -S /nolog`:                          "",
		`"mysql -p*": "deny"`:                        "",
		`"mysql -p": "deny"`:                         "",
		`mysql -p shop`:                              "",
		`mysql -p$DB_PASSWORD`:                       "",
		`curl -u me x`:                               "",
		`mysql db && mkdir -pv x`:                    "",
		"\"mysql *\": \"ask\",\n\"ls -pl\": \"ask\"": "",
		`"mysql *": "ask", "ls -pl": "ask"`:          "",
	} {
		if want == "" {
			want = text
		}
		if got := Mask(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

// Each secret is between « and ».
func TestMorePasswords(t *testing.T) {
	for _, marked := range []string{
		`"password": "«{x7!k}pq»"`, `"password": "«[x7!kpq»"`, `DB_PASSWORD=«{x7!k}pq» make`, `mysql -p«{x7k»`,
		`app --password «{x7}k»`, `postgres://me:«{x7k»@db/shop`, `postgres://{env:USER}:«hunter»@db/shop`,
		`"password": "{password}"`, `"apiKey": "{API_KEY}"`, `"apiKey": "{env.KEY2}"`, `"apiKey": "{ENV:key2}"`,
		`"auth": {"a": 1}`, `key: {read: deny}`, `"key": ["a", "b"]`, `"CREDENTIALS": "{\"type\": 1}"`,
		`postgres://{env:USER}:{env:PASS}@db`, `postgres://${USER}:${PASS}@db`, `https://{env:TOKEN}@example.com`,
		`Server=db;Uid=sa;Pwd=«abc»;`, `Server=db;Pwd=«two words, & more»;Port=1`, `DSN=x;PWD=«{a;b}}c}»;UID=sa`,
		`Data Source=db; User ID=sa; Password=«a b»`, `Pwd=«{x7;k}»;Server=db`, `Server=db;Pwd={env:PASS};`,
		`host=db user=me password=«abc» dbname=shop`, `BlobEndpoint=x;SharedAccessSignature=«sv=2020»`,
		`jdbc:oracle:thin:scott/«tiger»@db:1521`, `jdbc:oracle:thin:@db:1521/shop`, `sqlplus -S scott/«tiger»`,
		`expdp scott/«tiger»@db`, `sqlplus @scripts/load.sql`, `redis://:«abc»@db`,
		`mongodb://me:«ab/cd»@db/shop`, `https://example.com:8443/@scope/name`,
		`vault login «s.abc»`, `vault login -no-print «abc»`, `["vault", "login", "«abc»"]`, `"vault login *": "ask"`,
		`"vault login": "ask"`, `vault login -method=userpass username=me password=«abc»`, `vault login -`,
		`vault operator unseal «abc»`, `docker login example.com`, `ngrok config add-authtoken «abc»`,
		`rabbitmqctl add_user me «abc»`, `mysqladmin -u root password «abc»`, `redis-server --requirepass «abc»`,
		`redis-cli AUTH «abc»`, `psql -c "ALTER USER me PASSWORD '«abc»'"`, `CREATE USER me IDENTIFIED BY '«abc»'`,
		`curl -fsSLu me:«abc» x`, `curl -b session=«abc» x`, `curl -b cookies.txt x`, `sort -su a:b`,
		`mysql -h {env:HOST} -p«abc»`, `az login -u me -p «abc»`, `az keyvault secret set --value «abc»`,
		`aws secretsmanager create-secret --secret-string «abc»`, `gh secret set NAME -b «abc»`,
		`echo -n «abc» | gh auth login --with-token`, `printf «abc» | docker login --password-stdin`,
		`skopeo copy --src-creds me:«abc» a b`, `etcdctl --user me:«abc» get a`, `SSHPASS=«abc1» sshpass -e ssh box`,
		`security add-generic-password -a me -w «abc»`, `wget --password=«abc» x`, `"mysql --password=*": "deny"`,
	} {
		var want strings.Builder
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			if i%2 == 1 {
				part = strings.Repeat("*", len(part))
			}
			want.WriteString(part)
		}
		if got := Mask(strings.NewReplacer("«", "", "»", "").Replace(marked)); got != want.String() {
			t.Errorf("%s became %s", marked, got)
		}
	}
}

func TestProseIsNotMasked(t *testing.T) {
	for _, text := range []string{
		"write key: value, with a space after the colon",
		"each line is a key: value pair",
		"description: Checks the token: whether it has run out",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
	for _, text := range []string{"token: hunter", "password: hunter two", "TOKEN=hunter make", `"key": "hunter two"`} {
		if Mask(text) == text {
			t.Errorf("%s was not masked", text)
		}
	}
}

func TestPwdIsAPasswordUnlessItIsTheWorkingFolder(t *testing.T) {
	for text, want := range map[string]bool{
		"Server=db;Pwd=hunter27;": true, "MYSQL_PWD=hunter27": true, "PWD=/srv2027": false,
	} {
		if found := Find(text); len(found) != 1 || found[0].Sure != want {
			t.Errorf("%s gives %+v, want sure=%t", text, found, want)
		}
	}
}

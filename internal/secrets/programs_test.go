package secrets

import "testing"

func TestPasswordsInCommandLines(t *testing.T) {
	for text, want := range map[string]string{
		`"mysql -uroot -phunter2 *": "allow"`:        `"mysql -uroot -p******* *": "allow"`,
		`mysql -p'two words' db`:                     `mysql -p'*********' db`,
		`"/usr/bin/mysqldump -p\"s3cret\" db"`:       `"/usr/bin/mysqldump -p\"******\" db"`,
		`["mysql", "-h", "db", "-pa!b"]`:             `["mysql", "-h", "db", "-p***"]`,
		"[\n \"sshpass\",\n \"-p\",\n \"abc\"\n]":    "[\n \"sshpass\",\n \"-p\",\n \"***\"\n]",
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
		`mysqlimport -pabc`:                          `mysqlimport -p***`,
		`curl -su me:abc x`:                          `curl -su me:*** x`,
		`keytool -storepass abc`:                     `keytool -storepass ***`,
		`influx -password abcd`:                      `influx -password ****`,
		`app --db-pass=abcd --bypass rules`:          `app --db-pass=**** --bypass rules`,
		`echo "a b" | sudo -S ls`:                    `echo "***" | sudo -S ls`,
		`sqlplus scott/tiger@db`:                     `sqlplus scott/*****@db`,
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
